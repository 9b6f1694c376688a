"""`rulekit demo`: reads a sentence, and follows one noisy dialog."""

from typing import TYPE_CHECKING

from rulekit.bundled import bundled_folder

if TYPE_CHECKING:
    from rich.console import Console

_SENTENCE = "I'd like to book Dr Patel, not Nguyen, tomorrow at 3 pm for two of us"


def command() -> None:
    """See a sentence become a belief, and the belief move through a noisy call."""
    from rich.console import Console

    console = Console(highlight=False, markup=False)
    _read_a_sentence(console)
    _follow_a_call(console)
    console.print("\nTalk to it yourself:  rulekit chat assistant-en --ontology clinic")
    console.print("Or type guesses:      rulekit chat yarbus --ontology restaurants")


def _read_a_sentence(console: "Console") -> None:
    from rich.padding import Padding

    from rulekit.cli.beliefs import belief_table
    from rulekit.cli.chat.questions import Questions
    from rulekit.cli.words_read import words_read
    from rulekit.decide import next_step
    from rulekit.model.turn import Turn
    from rulekit.tracker.clock import missing_now, with_now
    from rulekit.tracker.tracker import load

    tracker = load("assistant-en", "clinic")
    start, turn = tracker.start(), Turn(words=_SENTENCE)
    turn = with_now(turn, missing_now(tracker, start, turn))
    state = tracker.step(start, turn)
    console.print("The tracker 'assistant-en' reads a sentence, from a clinic's ontology alone.\n")
    console.print(f'  "{_SENTENCE}"\n', style="italic")
    for line in words_read(tracker, start, turn):
        console.print(f"  {line}", soft_wrap=True)
    console.print(Padding(belief_table(state, start), (1, 0, 1, 2), expand=False))
    question = Questions(tracker.ontology, "en").words(next_step(tracker, state))
    console.print(f"Next step: {question}\n", style="bold")


def _follow_a_call(console: "Console") -> None:
    from rich.padding import Padding
    from rich.text import Text

    from rulekit.cli.beliefs import belief_table
    from rulekit.formats.corpora.opening import open_corpus
    from rulekit.model.act import spell_acts
    from rulekit.tracker.tracker import load

    corpus = open_corpus(bundled_folder("examples") / "dinner.yaml")
    dialog = next(corpus.dialogs())
    tracker = load("yarbus", corpus.ontology)
    console.print("The tracker 'yarbus' follows a call by five rules. It sees only scored guesses.")

    state = tracker.start()
    for number, (turn, label) in enumerate(zip(dialog.turns, dialog.labels or (), strict=True)):
        before, state = state, tracker.step(state, turn)
        console.print(f"\nTurn {number}", style="bold")
        console.print(f"  system   {spell_acts(turn.system)}")
        console.print(Text.assemble("  caller   ", (f'"{label.transcript}"', "italic")))
        for rank, guess in enumerate(turn.user):
            title = "" if rank else "guesses"
            console.print(f"  {title:7}  {guess.score:.2f}  {spell_acts(guess.acts)}")
        console.print(Padding(belief_table(state, before), (1, 0, 0, 2), expand=False))

    goal, probability = state.top(1)[0]
    wanted = ", ".join(f"{slot} = {value}" for slot, value in goal.items())
    console.print(f"\nBest goal: {wanted} ({probability:.2f})", style="bold")
