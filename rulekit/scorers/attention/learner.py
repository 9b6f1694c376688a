"""The kind `attention`: trains and loads either preset."""

from typing import Annotated, Any, Literal

import attrs
import msgspec

from rulekit.diagnostics import error
from rulekit.model.scorer import ScorerSetup
from rulekit.scorers import learner
from rulekit.scorers.attention.batching import NetworkScorer
from rulekit.scorers.learner import TrainedNetwork, TrainingRun


class Options(learner.Options, frozen=True, kw_only=True):
    """What `scorer NAME = attention(…)` may say."""

    preset: Literal["default", "paper"] = "default"
    epochs: Annotated[int, msgspec.Meta(ge=1)] | None = None
    """Unless given, it goes by the amount of data."""
    encoder: str | None = None
    """A pretrained BERT to start from: its folder, or its name on the Hugging Face hub."""
    networks: Annotated[int, msgspec.Meta(ge=1, le=20)] | None = None

    def __post_init__(self) -> None:
        if self.networks and self.folds > 1:
            raise error("bad-option", "give folds or networks: each fold has one network")
        if self.encoder and self.preset == "paper":
            raise error("bad-option", "the preset 'paper' takes no encoder")

    def networks_without_folds(self) -> int:
        """The mean of two is right more often than one. An encoder is too large to double."""
        return self.networks or (2 if self.preset == "default" and not self.encoder else 1)


def train(run: TrainingRun, options: Options) -> TrainedNetwork:
    """Learn from the turns that have words."""
    worded = [example for example in run.train if example.turn.words]
    if not worded:
        hint = "an attention scorer reads words; --kind ngram reads acts too"
        raise error("no-words", "no labelled turn has the user's words", hint=hint)
    run = attrs.evolve(run, train=worded, dev=[e for e in run.dev if e.turn.words])
    if options.preset == "paper":
        from rulekit.scorers.attention.paper import model

        learned = model.train(run, options.epochs)
    else:
        from rulekit.scorers.attention.default import training

        learned = training.train(run, options.epochs, options.encoder)
    return attrs.evolve(learned, description={"preset": options.preset, **learned.description})


def load(learned: TrainedNetwork, setup: ScorerSetup, options: Options) -> NetworkScorer[Any]:
    """One network as a scorer."""
    # The rule file must ask for the paper's model, whose picks mean nothing without its gates.
    wanted, preset = setup.options.get("preset", "default"), learned.description["preset"]
    if preset != wanted:
        message = f"it needs a model of the preset '{wanted}', and this one is '{preset}'"
        raise error("wrong-model", message, hint=f"train one with --preset {wanted}")
    if preset == "paper":
        from rulekit.scorers.attention.paper.model import PaperScorer

        return PaperScorer(learned, setup)
    from rulekit.scorers.attention.default.scorer import DefaultScorer

    return DefaultScorer(learned, setup, options.cutoff)
