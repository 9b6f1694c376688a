"""`rulekit chat`."""

import contextlib
import sys

import typer

from rulekit import limits
from rulekit.cli import options


def command(
    rules: options.Rules,
    ontology: options.OntologyFile = None,
    disable: options.Disable = None,
    enable: options.Enable = None,
    set_: options.Set = None,
    scorers: options.Scorers = None,
    models: options.Models = None,
    max_goals: options.MaxGoals = limits.GOALS,
) -> None:
    """Type turns and watch the belief, while you edit the rules. Type /help inside."""
    from rulekit.cli.chat.conversation import Conversation
    from rulekit.cli.chat.rules import LiveRules

    settings = options.settings(disable, enable, set_, scorers, models, max_goals)
    conversation = Conversation(LiveRules(rules, ontology, settings))
    typed = sys.stdin.isatty()
    if typed:
        with contextlib.suppress(ImportError):  # Windows has none, and edits lines by itself.
            import readline  # noqa: F401
        conversation.greet()
    while not conversation.over:
        try:
            conversation.take(input(conversation.prompt if typed else ""))
        except EOFError:
            print(end="\n" * typed)
            conversation.finish()
        except KeyboardInterrupt:
            if not typed:
                raise
            conversation.interrupt()
    # At a terminal the user has seen each error and gone on. A script needs to be told.
    raise typer.Exit(1 if conversation.failed and not typed else 0)
