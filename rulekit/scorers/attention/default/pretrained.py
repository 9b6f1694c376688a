"""A pretrained BERT that reads the words before the default model does."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Final, Literal

import msgspec
import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor, nn

from rulekit import limits
from rulekit.diagnostics import error, missing_extra
from rulekit.scorers.attention.batching import padded
from rulekit.scorers.attention.default.description import Bert, Shape

try:
    import huggingface_hub
    import transformers
    from tokenizers import Tokenizer
except ImportError:
    raise missing_extra("a pretrained encoder", "encoder") from None

_FILES: Final = ["config.json", "tokenizer.json", "model.safetensors"]
_TABLE: Final = "embeddings.word_embeddings.weight"
_WINDOW: Final = 126
"""Longer texts are read in parts of this many tokens."""


class _Kind(msgspec.Struct):
    model_type: Literal["bert"]


class Encoder(nn.Module):
    """Gives each word the mean state of its tokens. Their own vectors are never trained."""

    def __init__(self, bert: Bert, table: NDArray[np.generic], outputs: int) -> None:
        super().__init__()
        self.described = bert
        config = transformers.BertConfig(**msgspec.structs.asdict(bert.shape), vocab_size=1)
        self.bert = transformers.BertModel(config, add_pooling_layer=False)
        self.out = nn.Sequential(nn.Dropout(0.3), nn.Linear(bert.shape.hidden_size, outputs))
        self._window = min(_WINDOW, bert.shape.max_position_embeddings - 2)
        tokenizer = Tokenizer.from_str(bert.tokenizer)
        tokenizer.no_padding()
        self._start, self._end = tokenizer.encode("").ids
        # Copies of the network share these functions, and so the table, which is most of a BERT.
        self.table: Callable[[], NDArray[np.generic]] = lambda: table
        self._tokens = lru_cache(limits.MEMO_ENTRIES)(
            lambda word: tokenizer.encode(word[:100], add_special_tokens=False).ids
        )

    def forward(self, rows: Sequence[Sequence[str]]) -> Tensor:
        """For each row and place. A row's first place has no word, and gets the start's state."""
        places, windows = max(map(len, rows)), []
        for number, words in enumerate(rows):
            first = number * places
            tokens = [(t, at) for at, w in enumerate(words[1:], first + 1) for t in self._tokens(w)]
            for start in range(0, max(len(tokens), 1), self._window):
                inside = tokens[start : start + self._window]
                windows.append(np.array([(self._start, first), *inside, (self._end, first)]))
        like = self.out[1].get_parameter("weight")
        both, lengths = padded(windows), torch.tensor(list(map(len, windows)), device=like.device)
        real = torch.arange(both.shape[1], device=like.device) < lengths[:, None]
        vectors = torch.from_numpy(self.table()[both[..., 0].astype(int)]).to(like)
        states = self.bert(inputs_embeds=vectors, attention_mask=real).last_hidden_state[real]
        owners = torch.from_numpy(both[..., 1]).to(like.device)[real]
        sums = states.new_zeros(len(rows) * places, states.shape[1]).index_add(0, owners, states)
        means = sums / owners.bincount(minlength=len(sums)).clamp(min=1)[:, None]
        encoded: Tensor = self.out(means).view(len(rows), places, -1)
        return encoded


def _modern(key: str) -> str:
    """A weight's name as `BertModel` has it."""
    return key.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")


def fetched(name: str, outputs: int) -> Encoder:
    """The BERT in a folder, or of this name on the Hugging Face hub. None of its code is run."""
    try:
        local = Path(name).is_dir()
        folder = Path(
            name if local else huggingface_hub.snapshot_download(name, allow_patterns=_FILES)
        )
        config = (folder / "config.json").read_bytes()
        msgspec.json.decode(config, type=_Kind)
        shape = msgspec.json.decode(config, type=Shape)
        weights = {
            _modern(key): tensor for key, tensor in load_file(folder / "model.safetensors").items()
        }
        table = weights.pop(_TABLE).half().numpy()
        tokenizer = (folder / "tokenizer.json").read_text("utf-8")
        encoder = Encoder(Bert(shape, tokenizer), table, outputs)
        # What else the file has, such as a head for masked words, is not needed.
        if lacking := {*encoder.bert.load_state_dict(weights, strict=False).missing_keys} - {
            _TABLE
        }:
            raise ValueError(f"it has no weights for {min(lacking)}")
    except Exception as problem:  # These libraries raise every kind, the bare one too.
        cause = str(problem).strip().partition("\n")[0]
        hint = f"name a BERT on the Hugging Face hub, or a folder with its {', '.join(_FILES)}"
        raise error("bad-encoder", f"cannot use the encoder '{name}': {cause}", hint=hint) from None
    return encoder
