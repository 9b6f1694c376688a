# The dialogs behind output-1.jsonl and results-1.json.
format: rulekit-dialogs
version: 1
ontology: restaurants
dialogs:
  - id: only
    turns:
      - user: inform(food = thai), request(phone) at 0.7
        label: {goal: {food: thai}}
      - user: deny(food = thai)
        label: {goal: {}}
