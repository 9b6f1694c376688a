"""Work that is done for each dialog, and how parts of a corpus go to workers and come back."""

import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from typing import Any, Protocol, TypeVar

import attrs

from rulekit.diagnostics import Place, RulekitError
from rulekit.formats.corpora.opening import Corpus
from rulekit.formats.plain.files_read import note_read, noting_reads
from rulekit.model.dialog import Dialog

T = TypeVar("T")
Out = TypeVar("Out", covariant=True)

PART_DIALOGS = 20
"""Small parts keep memory flat and workers evenly busy, and are quickly redone or abandoned."""


class Job(Protocol[Out]):
    """Work on one dialog. The job and its results must pickle."""

    @property
    def labels(self) -> bool:
        """Whether it needs the labels."""
        ...

    @property
    def words(self) -> bool:
        """Whether it needs the words."""
        ...

    def __call__(self, dialog: Dialog) -> Out: ...


def each_result(job: Job[T], corpus: Corpus) -> Generator[T, None, None]:
    """The job's result for one dialog after another, in this process."""
    for dialog in corpus.dialogs(labels=job.labels, words=job.words):
        try:
            result = job(dialog)
        except RulekitError as problem:
            raise problem.within(Place(str(corpus.path), dialog=dialog.id)) from None
        yield result


def parts_of(corpus: Corpus) -> list[Corpus]:
    """The corpus in small parts that are cheap to send."""
    count = sys.maxsize if corpus.size is None else max(corpus.size // PART_DIALOGS, 16)
    return attrs.evolve(corpus, ontology=None).parts(count)


def part_results(job: Job[T], part: Corpus) -> tuple[list[T], list[str]] | RulekitError:
    """What a worker sends back: the results, and the files that it read for them.

    Bad input is a result like another, since no retry would mend it.
    """
    with noting_reads() as files:
        try:
            return list(each_result(job, part)), list(files)
        except RulekitError as problem:
            return problem


def in_order(submit: Callable[[Corpus], Any], parts: Iterable[Corpus], ahead: int) -> Iterator[Any]:
    """The results of the futures that `submit` gives, with at most `ahead` parts under way."""
    futures = map(submit, parts)
    pending = deque(islice(futures, ahead))
    while pending:
        answer = pending.popleft().result()
        if isinstance(answer, RulekitError):
            raise answer
        pending.extend(islice(futures, 1))
        results, files = answer
        for file in files:
            note_read(file)
        yield from results
