"""Parses each bundled file once: a tracker that reads words is made of some fifty."""

import functools
import zlib
from pathlib import Path

from rulekit.language import syntax
from rulekit.language.disk_cache import cached
from rulekit.language.findings import Findings
from rulekit.language.grammar import grammar_text
from rulekit.language.parser import parse_leniently


@functools.cache
def sound_tree(text: str, file: str) -> syntax.RuleFile | None:
    """The tree of a bundled file, unless the parser has anything to say."""

    def parse() -> syntax.RuleFile | None:
        findings = Findings()
        tree = parse_leniently(text, file, findings)
        return None if findings.diagnostics() else tree

    key = zlib.crc32(f"{file}\n{text}".encode())
    return cached(f"trees/{_parser_version():08x}-{key:08x}", parse)


@functools.cache
def _parser_version() -> int:
    """A checksum of the grammar, and of the code that makes trees and defines their classes."""
    here = Path(__file__).parent
    code = (path.read_bytes() for path in (*sorted(here.glob("*.py")), here / "../diagnostics.py"))
    return zlib.crc32(b"".join(code) + grammar_text().encode())
