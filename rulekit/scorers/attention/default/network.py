"""The default model's network. It has no weights per value.

For each slot it gives every value odds against "none". They are the sum of three ways to mean a
value: words that look like it (or the system naming it), attended words whose vectors lie near
its own, and a gate for dontcare.
"""

from typing import Final, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from rulekit.scorers.attention.bilstm import BiLSTM
from rulekit.scorers.attention.default import features
from rulekit.scorers.attention.default.batches import Batch, Candidates

ENCODED: Final = 3
"""A pretrained encoder gives this many widths: one for the word's vector, two for its state."""

_DROPOUT: Final = 0.2
_HIDDEN_VALUES: Final = 0.2
"""The share of turns in which words that look like values lose their vectors.

That teaches the network to find values that it never met.
"""
_HIDDEN_WORDS: Final = 0.12
_HIDDEN_PIECES: Final = 0.2
"""A new form of a word has only some of its pieces."""
_HIDDEN_CUES: Final = 0.15
"""A live system may not pass on its words."""


class CandidateVectors(NamedTuple):
    """A `Candidates` as vectors."""

    candidates: Candidates
    slots: Tensor
    hints: Tensor
    names: Tensor


class NetworkOutput(NamedTuple):
    """What the network makes of a batch."""

    odds: Tensor
    """For each turn and value."""
    mention_odds: Tensor
    """The part of them that each mention gives."""
    attention: Tensor
    """For each turn, slot and place."""
    cosines: Tensor
    """For each turn, place and name of a value."""
    nearness: Tensor
    """The same, scaled and raised."""


def _odds(logits: Tensor) -> Tensor:
    """They start low, as most turns say nothing of a slot. The bound keeps every sum finite."""
    return (25 * torch.tanh((logits - 3) / 25)).exp()


class Network(nn.Module):
    """Reads the words once, and attends to them once for each slot."""

    def __init__(
        self, vocabulary: features.Vocabulary, width: int, pretrained: nn.Module | None
    ) -> None:
        super().__init__()
        self.pretrained = pretrained
        acts = len(vocabulary.acts)
        self.pieces = nn.EmbeddingBag(len(vocabulary.pieces) + 1, width)
        self.cues = nn.EmbeddingBag(len(vocabulary.cues) + 1, width)
        self.slots = nn.Embedding(len(vocabulary.slots) + 1, width, padding_idx=0)
        for table in self.pieces, self.cues, self.slots:
            table.weight.data *= 0.1
        self.norm = nn.LayerNorm(width, eps=1e-2)
        self.dropout = nn.Dropout(_DROPOUT)

        self.word_features = nn.Linear(features.WORD_FEATURES, width)
        self.hint_vectors = nn.Linear(width, features.HINT_FEATURES * width)
        self.acts = nn.Linear(acts + 1, width)
        self.asked = nn.Linear(width, width)
        self.encoder = BiLSTM(width, width)

        self.keys = nn.Linear(3 * width, width)
        self.lens = nn.Linear(width, 2 * width)
        self.hints = nn.Linear(features.HINT_FEATURES, width, bias=False)
        self.slot_features = nn.Linear(features.SLOT_FEATURES + acts, width)
        self.query = nn.Linear(width, width)
        self.summary = nn.Linear(3 * width, width)
        self.gates = nn.Linear(width, 2)

        self.meaning = nn.Linear(2 * width, width)
        self.scale = nn.Parameter(torch.tensor(2.3))
        self.mention_features = nn.Linear(features.MENTION_FEATURES + acts, width + 1)
        self.mention = nn.Sequential(nn.Linear(4 * width, width), nn.ReLU(), nn.Linear(width, 1))

    def choices(self, candidates: Candidates) -> CandidateVectors:
        """The vectors of the slots and values, which no turn changes."""
        slots = self.norm(self.pieces(*candidates.slot_names) + self.slots(candidates.slot_rows))
        hints = self.hint_vectors(slots).view(-1, slots.shape[1])
        return CandidateVectors(
            candidates, slots, hints, normalize(self.pieces(*candidates.value_names), dim=-1)
        )

    def _words(self, batch: Batch) -> Tensor:
        rows, starts = batch.pieces
        if self.training:
            kept = torch.rand(len(rows), device=rows.device) > _HIDDEN_PIECES
            rows, starts = rows[kept], nn.functional.pad(kept.cumsum(0), (1, 0))[starts]
        vectors: Tensor = self.norm(self.pieces(rows, starts))[batch.words]
        if self.training:
            dice = torch.rand_like(vectors[..., 0])
            is_value = batch.hints[..., 0].amax(-1) > 0.4
            hidden = is_value & (dice[:, :1] < _HIDDEN_VALUES) | (dice < _HIDDEN_WORDS)
            vectors = vectors * ~hidden[..., None]
        return vectors * batch.word_features[..., features.FLAT_WEIGHT, None].sqrt()

    def _system(self, batch: Batch) -> Tensor:
        cues = self.dropout(self.cues(*batch.cues))
        if self.training:
            cues = cues * (torch.rand_like(cues[:, :1]) > _HIDDEN_CUES)
        system: Tensor = self.acts(nn.functional.pad(batch.acts, (0, 1))) + cues
        return system

    def forward(self, batch: Batch, choices: CandidateVectors) -> NetworkOutput:
        """The odds of every value in every turn."""
        candidates, slots, drop = choices.candidates, choices.slots, self.dropout
        words, system = self._words(batch), self._system(batch)
        known = 0
        if self.pretrained:
            width = words.shape[-1]
            meanings, known = self.pretrained(batch.texts).split([width, 2 * width], -1)
            words = words + meanings

        opening = system + self.asked(batch.slot_features[..., features.NAMED] @ slots)
        inputs = drop(words) + batch.hints.flatten(2) @ choices.hints
        inputs = inputs + self.word_features(batch.word_features)
        inputs = inputs + batch.word_features[..., features.OPENING, None] * opening[:, None]
        states = drop(self.encoder(inputs, batch.lengths)) + known

        # Each slot has its own view of each word: turn, place, slot, width.
        gain, focus = self.lens(slots).chunk(2, -1)
        queries = slots + self.slot_features(batch.slot_features)
        views = self.keys(torch.cat([states, inputs], -1))[:, :, None] * (1 + gain)
        views = torch.relu(views + self.hints(batch.hints) + self.query(queries)[:, None])
        padding = torch.arange(words.shape[1], device=words.device) >= batch.lengths[:, None]
        scores = (views * focus).sum(-1) / 4
        attention = scores.masked_fill(padding[..., None], -torch.inf).softmax(1)
        attended = (attention[..., None] * views).sum(1)
        strongest = (views * ~padding[..., None, None]).amax(1)
        summary = torch.cat([attended, strongest, queries + system[:, None]], -1)
        summary = torch.relu(self.summary(drop(summary)))
        value_gate, dontcare_gate = _odds(self.gates(summary))[:, candidates.slot_of].unbind(-1)

        cosines = normalize(words + self.meaning(states), dim=-1) @ choices.names.T
        nearness = (self.scale.exp().clamp(max=30) * (cosines - 0.5)).exp()
        near = (attention.mT @ nearness)[:, candidates.slot_of, candidates.name_of]
        shares = (
            near
            / torch.where(candidates.is_set, 1, candidates.sums(near) + 1e-20)[
                :, candidates.slot_of
            ]
        )
        odds = torch.where(candidates.is_dontcare, dontcare_gate, value_gate * shares)

        turn, (value, first, last) = batch.mention_turns, batch.mentions.T
        slot = candidates.slot_of[value]
        around = torch.cat(
            [views[turn, first, slot], views[turn, last, slot], summary[turn, slot]], 1
        )
        described = self.mention_features(batch.mention_features)
        logits = self.mention(torch.cat([drop(around), described[:, 1:].relu()], 1))
        mention_odds = _odds(logits[:, 0] + 3 * described[:, 0])
        odds = odds.index_put((turn, value), mention_odds, accumulate=True)
        return NetworkOutput(odds, mention_odds, attention.mT, cosines, nearness)


def probabilities(odds: Tensor, candidates: Candidates) -> Tensor:
    """The values of a slot share their mass with "none", while a set's members stand alone."""
    rivals = candidates.sums(odds)[:, candidates.slot_of]
    return odds / (1 + torch.where(candidates.is_set[candidates.slot_of], odds, rivals))
