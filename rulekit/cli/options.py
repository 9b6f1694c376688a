"""The arguments and options that several commands share."""

import functools
import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from rulekit import limits
from rulekit.diagnostics import error
from rulekit.tracker.settings import Settings

Rules = Annotated[
    str, typer.Argument(metavar="RULES", help="A rule file, or the name of a bundled tracker.")
]
Data = Annotated[
    str, typer.Argument(metavar="DATA", help="A file or folder of dialogs, or a dataset's name.")
]
OntologyFile = Annotated[
    str | None,
    typer.Option("--ontology", metavar="FILE", help="Use this ontology, whatever else names one."),
]
Disable = Annotated[
    list[str] | None,
    typer.Option("--disable", metavar="NAME", help="Turn a rule or rewrite off. Repeatable."),
]
Enable = Annotated[
    list[str] | None,
    typer.Option("--enable", metavar="NAME", help="Turn a rule or rewrite on. Repeatable."),
]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Set a parameter. Repeatable."),
]
Scorers = Annotated[
    list[str] | None,
    typer.Option("--scorer", metavar="NAME=MODEL_DIR", help="Give a scorer its model. Repeatable."),
]
Models = Annotated[
    Path | None,
    typer.Option("--models", metavar="MODEL_DIR", help="A folder with a model for each scorer."),
]
MaxGoals = Annotated[
    int, typer.Option("--max-goals", metavar="N", min=1, help="The most goals a track may hold.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


def names(given: Iterable[str] | None) -> tuple[str, ...]:
    """The names of a repeatable option, which may also be separated by commas."""
    return tuple(name.strip() for item in given or () for name in item.split(",") if name.strip())


def assignments(
    option: str, given: Iterable[str] | None, hint: str | None = None
) -> dict[str, str]:
    """The `NAME=VALUE` pairs of a repeatable option."""
    pairs = {}
    for item in given or ():
        name, _, value = (part.strip() for part in item.partition("="))
        if not name or not value:
            raise error("bad-option", f"{option} takes NAME=VALUE, not '{item}'", hint=hint)
        pairs[name] = value
    return pairs


def settings(
    disable: Disable = None,
    enable: Enable = None,
    set_: Set = None,
    scorers: Scorers = None,
    models: Models = None,
    max_goals: MaxGoals = limits.GOALS,
) -> Settings:
    """What these options ask of a tracker."""
    parameters = {}
    for name, text in assignments("--set", set_).items():
        try:
            parameters[name] = float(text)
        except ValueError:
            raise error("bad-option", f"--set {name} takes a number, not '{text}'") from None
    return Settings(
        disable=names(disable),
        enable=names(enable),
        parameters=parameters,
        scorers=assignments("--scorer", scorers, "as in --scorer words=MODEL_DIR"),
        models=models,
        max_goals=max_goals,
    )


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options of `settings`, in place of its parameter of that name."""
    shared = inspect.signature(settings).parameters
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "settings"]

    @functools.wraps(command)
    def run(**given: Any) -> None:
        chosen = settings(**{name: given.pop(name) for name in shared})
        command(settings=chosen, **given)

    run.__dict__["__signature__"] = inspect.Signature([*own, *shared.values()])
    return run
