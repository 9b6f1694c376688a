"""Word vectors: learned by skip-gram with negative sampling, or read from a file."""

import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from rulekit import limits
from rulekit.diagnostics import Place, error
from rulekit.formats.plain.text import read_text
from rulekit.scorers.attention.paper.terms import term

_SIZE: Final = 100
_WINDOW: Final = 5
_NEGATIVES: Final = 5
_BATCH: Final = 512
_MOST_WORDS: Final = 100_000


class Vectors(NamedTuple):
    """A row for each term."""

    terms: list[str]
    table: NDArray[np.float32]


def made_up(word: str, size: int) -> NDArray[np.float32]:
    """A vector for a word that has none, which is near to nothing but itself."""
    rng = np.random.RandomState(zlib.crc32(word.encode()))  # Its stream never changes.
    return np.asarray(rng.standard_normal(size) / np.sqrt(size), np.float32)


def _unit(table: NDArray[np.float32]) -> NDArray[np.float32]:
    scaled: NDArray[np.float32] = table / np.linalg.norm(table, axis=1, keepdims=True).clip(1e-9)
    return scaled


def learn(sentences: Sequence[Sequence[str]], progress: Callable[[float], None]) -> Vectors:
    """Vectors in which terms that keep the same company lie close."""
    counts = dict(Counter(t for terms in sentences for t in terms).most_common(_MOST_WORDS))
    numbers = {word: number for number, word in enumerate(counts)}
    # A gap after each sentence keeps every window inside one.
    rows = ([*(numbers.get(t, -1) for t in terms), *[-1] * _WINDOW] for terms in sentences)
    text = torch.tensor([number for row in rows for number in row])
    (places,) = torch.nonzero(text >= 0, as_tuple=True)
    noise = (torch.tensor(list(counts.values()), dtype=torch.float64) ** 0.75).cumsum(0)
    centres, contexts = (nn.Embedding(len(counts), _SIZE, sparse=True) for _ in range(2))
    nn.init.normal_(centres.weight, std=_SIZE**-0.5)
    nn.init.zeros_(contexts.weight)
    optimizer = torch.optim.SparseAdam([centres.weight, contexts.weight], lr=0.01)
    reach = torch.tensor([step for step in range(-_WINDOW, _WINDOW + 1) if step])
    signs = torch.tensor([1.0] + [-1.0] * _NEGATIVES)
    steps = 5 * len(places) * _WINDOW // _BATCH + 1
    for step in range(steps):
        place = places[torch.randint(len(places), (_BATCH,))]
        near = text[place + reach[torch.randint(len(reach), (_BATCH,))]]
        place, near = place[near >= 0], near[near >= 0]
        far = torch.searchsorted(noise, torch.rand(len(near), _NEGATIVES) * noise[-1])
        others = contexts(torch.cat([near[:, None], far], 1))
        scores = (others * centres(text[place])[:, None]).sum(-1)
        optimizer.zero_grad()
        (-nn.functional.logsigmoid(scores * signs).sum()).backward()
        optimizer.step()
        progress(step / steps)
    table = centres.weight.detach().numpy()
    # On little text all vectors lean one way, which would make every cosine high.
    return Vectors(list(counts), _unit(table - table.mean(0)))


def read(path: Path) -> Vectors:
    """A text file of word2vec, GloVe or fastText. Of the words with one stem, the first counts."""
    found: dict[str, NDArray[np.float32]] = {}
    size = 0
    for number, line in enumerate(read_text(path, limits.DATA_FILE_BYTES).split("\n"), 1):
        word, _, rest = line.strip(" \t").replace("\t", " ").partition(" ")
        fields = rest.split()
        if not word or (not found and word.isdecimal() and len(fields) == 1):  # The header.
            continue
        size = size or len(fields)
        try:
            vector = np.array(fields, np.float32)
        except ValueError:
            vector = np.empty(0, np.float32)
        if not 0 < len(vector) == size or not np.isfinite(vector).all():
            message = f"expected a word and {size if found else 'its'} numbers, with spaces between"
            raise error("bad-vectors", message, Place(str(path), number))
        found.setdefault(term(word.casefold()), vector)
        if len(found) == _MOST_WORDS:
            break
    if not found:
        raise error("bad-vectors", "this file has no word vectors", Place(str(path)))
    return Vectors(list(found), _unit(np.stack(list(found.values()))))
