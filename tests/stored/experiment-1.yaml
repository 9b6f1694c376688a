format: rulekit-experiment
version: 1
title: Stored
resamples: 100
seed: 3
ontology: restaurants
data:
  - {path: scored.yaml, name: calls, optional: true, ontology: restaurants, slu: scored.yaml}
studies:
  - title: Toggles
    baseline: mine floor=0
    trackers:
      - focus
      - rules: yarbus
        name: mine
        input: acts
        disable: [negate]
        enable: [inform]
        toggle: [deny]
        grid: {floor: [0]}
        max-goals: 50
  - trackers:
      - {rules: yarbus, set: {floor: 0.1}, leave-one-out: [inform]}
