"""`rulekit demo`: follows one noisy dialog."""

from rulekit.bundled import bundled_folder


def command() -> None:
    """Follow a noisy example dialog, and see the belief move turn by turn."""
    from rich.console import Console
    from rich.padding import Padding
    from rich.text import Text

    from rulekit.cli.beliefs import belief_table
    from rulekit.formats.corpora.opening import open_corpus
    from rulekit.model.act import spell_acts
    from rulekit.tracker.tracker import load

    corpus = open_corpus(bundled_folder("examples") / "dinner.yaml")
    dialog = next(corpus.dialogs())
    tracker = load("yarbus", corpus.ontology)
    console = Console(highlight=False, markup=False)
    console.print("The tracker 'yarbus' follows a call. It sees only the scored guesses.")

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
    console.print("Try turns of your own: rulekit chat yarbus --ontology restaurants")
