format: rulekit-experiment
version: 1
title: What the rules are worth

# These are simulated. Name your own labelled dialogs here as soon as you have some.
data: dialogs.jsonl

trackers:
  # The tracker as it is, and without each of these rules in turn.
  - {rules: ./bot.rules, leave-one-out: [confirmed, not-confirmed]}
  - yarbus
