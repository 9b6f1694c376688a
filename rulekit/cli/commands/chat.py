"""`rulekit chat`."""

import contextlib
import sys

import typer

from rulekit.cli import options
from rulekit.cli.signals import Terminated
from rulekit.tracker.settings import Settings


@options.with_settings
def command(
    settings: Settings,
    rules: options.Rules,
    ontology: options.OntologyFile = None,
) -> None:
    """Type sentences or acts and watch the belief, while you edit the rules. Type /help inside."""
    from rulekit.cli.chat.conversation import Conversation
    from rulekit.cli.chat.rules import LiveRules

    conversation = Conversation(LiveRules(rules, ontology, settings))
    typed = sys.stdin.isatty()
    if typed:
        with contextlib.suppress(ImportError):  # Windows has none, and edits lines by itself.
            import readline  # noqa: F401
        conversation.greet()
    conversation.ask()
    while not conversation.over:
        try:
            conversation.take(input(conversation.prompt if typed else ""))
        except EOFError:
            print(end="\n" * typed)
            conversation.finish()
        except KeyboardInterrupt as interrupt:
            if not typed or isinstance(interrupt, Terminated):
                raise
            conversation.interrupt()
    # At a terminal the user has seen each error and gone on. A script needs to be told.
    raise typer.Exit(1 if conversation.failed and not typed else 0)
