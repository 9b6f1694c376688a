"""A scorer of your own, in place of the `attention` tracker's model: it reads emoji."""

import rulekit


class Emoji:
    def suggest(self, turn):
        for emoji, food in {"🍕": "italian", "🍣": "japanese", "🌮": "mexican"}.items():
            if any(emoji in guess.text for guess in turn.words):
                return [rulekit.Suggestion("food", food, 0.9)]
        return []


tracker = rulekit.load("attention", "restaurants", scorers={"words": Emoji()})
print(tracker.step(tracker.start(), rulekit.Turn(words="🍣 tonight?")).top(1))
