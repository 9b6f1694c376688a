"""Narrows a turn to what some rules read, so that turns which differ otherwise share one result."""

from functools import partial
from typing import Any

from rulekit.engine.memo import Memo
from rulekit.engine.scene import Acts
from rulekit.language.resolved import Reads, Speaker
from rulekit.model.ontology import Ontology
from rulekit.model.setting import Setting

_ONE = Memo[Any, Any](lambda thing: thing)
"""One object for all that are equal, since caches compare those at no cost."""


class TurnFilter:
    """Leaves out of a turn what cannot make a difference."""

    def __init__(self, reads: Reads, ontology: Ontology) -> None:
        self.reads = reads
        self.scores = "score" in reads.turn
        self.system, self.user = (
            Memo(partial(_named, _act_names(reads, speaker, ontology))) for speaker in _SPEAKERS
        )
        self._settings = Memo[Setting, Setting](lambda whole: _ONE[self._narrowed(whole)])

    def setting(self, whole: Setting) -> Setting:
        """The part of the setting that is read. The date always is, as it bounds values."""
        return self._narrowed(whole) if whole.facts else self._settings[whole]

    def _narrowed(self, whole: Setting) -> Setting:
        turn, facts = self.reads.turn, whole.facts or {}
        if "fits" not in turn:
            facts = {name: rows for name, rows in facts.items() if name in self.reads.relations}
        return Setting(
            whole.system if "order" in turn else self.system[whole.system],
            whole.order if "order" in turn else (),
            whole.context if "context" in turn else (),
            whole.today,
            whole.now if "now" in turn else None,
            whole.ages if "ages" in turn else (),
            facts or None,
        )


_SPEAKERS: tuple[Speaker, Speaker] = ("system", "user")


def _act_names(reads: Reads, speaker: Speaker, ontology: Ontology) -> frozenset[str] | None:
    names = [name for who, name in reads.acts if who == speaker]
    return None if None in names else frozenset(ontology.act_name(name) for name in names if name)


def _named(names: frozenset[str] | None, acts: Acts) -> Acts:
    named: Acts = _ONE[frozenset([act for act in acts if names is None or act.name in names])]
    return named
