"""Loads a language's data for typed values: its lists of words, its spelling and its grammar."""

from collections.abc import Mapping
from pathlib import Path
from typing import Final

import attrs
from text_to_num import alpha2digit

from rulekit import limits
from rulekit.bundled import bundled_folder
from rulekit.diagnostics import Place, did_you_mean, error
from rulekit.formats.plain.versions import check_version
from rulekit.formats.plain.yaml_text import (
    Fields,
    Text,
    as_fields,
    as_text,
    load_yaml,
    optional_text,
)
from rulekit.model.folding import fold, unaccented
from rulekit.reading.typed.grammar import Node, compile_grammar, plain

FORMAT: Final = "rulekit-typed-values"
VERSION: Final = 1

_KEYS: Final = ("use", "numerals", "decimal-mark", "words", "spelling", "grammar")
_LISTS: Final = (
    *("small", "common", "endings", "misspelt", "no-numerals", "people", "adults"),
    *("also-names", "no-names", "titles", "particles", "around-names", "surname"),
    *("spelling-links", "spelling-fillers"),
)
_BUILT_IN: Final = (
    *("edge", "hyphen", "word", "small", "numeral", "nth", "figure", "digits", "padded"),
    *(f"{count}-digits" for count in range(1, 9)),
)
_SHORTEST_STEM: Final = 3


@attrs.frozen(eq=False)
class Language:
    """What a language's file says. All words are in lower case and without accents."""

    numerals: str | None
    """The code by which text2num knows the language, if it does."""
    decimal_mark: str
    words: Mapping[str, frozenset[str]]
    """Each list by its name."""
    spelling: Mapping[str, str]
    """From a word to the character that it spells, or to `x2` if it doubles the next."""
    grammar: Node

    def is_common(self, word: str) -> bool:
        """Whether a token's text is an everyday word, or one with an ending."""
        word, common = plain(word), self.words["common"]
        if word in common or word in self.words["small"]:
            return True
        cuts = range(max(_SHORTEST_STEM, len(word) - 4), len(word))
        stems = (word[:cut] for cut in cuts if word[cut:] in self.words["endings"])
        return any(stem in common for stem in stems)


def bundled_languages() -> dict[str, Path]:
    """The file of each language that ships with rulekit, by its code."""
    files = sorted((bundled_folder("rules") / "languages").glob("*/??.yaml"))
    return {file.stem: file for file in files}


def load_language(path: Path) -> Language:
    """Reads a language's file, and those that it builds on.

    Raises:
        RulekitError: If a file cannot be read, or is malformed.
    """
    settings: dict[str, Text] = {}
    words: dict[str, set[str]] = {name: set() for name in _LISTS}
    spelling: dict[str, str] = {}
    categories: dict[str, list[tuple[str, Place]]] = {}
    for file in _files(path):
        for key in file.keys() & {"numerals", "decimal-mark"}:
            settings[key] = as_text(file[key], f"'{key}'")
        for name, text in _section(file, "words", _LISTS).items():
            words[name].update(_folded(text).replace("'", "").split())
        for character, text in _section(file, "spelling").items():
            spelling.update(dict.fromkeys(_folded(text).split(), character))
        for name, text in _section(file, "grammar").items():
            categories.setdefault(name, []).extend(_lines(text))
    return Language(
        _numerals(settings.get("numerals")),
        _decimal_mark(settings.get("decimal-mark")),
        {name: frozenset(listed) for name, listed in words.items()},
        spelling,
        compile_grammar(categories, _BUILT_IN),
    )


def _files(path: Path, depth: int = 0) -> list[Fields]:
    """The contents of a file, after those of the files that it uses."""
    root = load_yaml(path)
    file = as_fields(root, "a language's file")
    stated = optional_text(file, "format"), optional_text(file, "version")
    check_version(FORMAT, VERSION, *stated, root.place)
    as_fields(root, "a language's file", ("format", "version", *_KEYS))
    if "use" not in file:
        return [file]
    used = as_text(file["use"], "'use'")
    if depth >= limits.USE_DEPTH:
        raise error("limit", f"'use' leads through over {limits.USE_DEPTH} files", used.place)
    return [*_files(language_file(used, path.parent, used.place), depth + 1), file]


def language_file(name: str, folder: Path, place: Place) -> Path:
    """The file that a bundled language's code names, or a path from a folder that ends in `.yaml`.

    Raises:
        RulekitError: If the name is neither.
    """
    bundled = bundled_languages()
    if name in bundled or name.endswith((".yaml", ".yml")):
        return bundled.get(name, folder / name)
    hint = did_you_mean(name, bundled) or f"use {', '.join(bundled)}, or the path of a .yaml file"
    raise error("unknown-language", f"there is no language '{name}'", place, hint)


def _section(file: Fields, key: str, names: tuple[str, ...] | None = None) -> dict[str, Text]:
    section = as_fields(file[key], f"'{key}'", names) if key in file else {}
    return {str(name): as_text(node, f"'{name}'") for name, node in section.items()}


def _folded(text: str) -> str:
    return " ".join(map(unaccented, fold(text).split()))


def _lines(text: Text) -> list[tuple[str, Place]]:
    numbered = enumerate(text.split("\n"), text.place.line or 1)
    lines = ((line.partition(" #")[0].strip(), number) for number, line in numbered)
    return [(line, Place(text.place.file, n)) for line, n in lines if line and line[0] != "#"]


def _numerals(code: Text | None) -> str | None:
    if not code:
        return None
    try:
        alpha2digit("", code)
    except ValueError:
        hint = "leave 'numerals' out, and list the numbers in the category 'numeral'"
        message = f"text2num does not know the language '{code}'"
        raise error("unknown-language", message, code.place, hint) from None
    return str(code)


def _decimal_mark(mark: Text | None) -> str:
    if mark is not None and mark not in (".", ","):
        raise error("bad-shape", "'decimal-mark' must be '.' or ','", mark.place)
    return str(mark or ".")
