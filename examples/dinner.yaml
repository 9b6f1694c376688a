# Two made-up calls to a restaurant finder, as a noisy recogniser heard them.
# `rulekit demo` plays the first. The labels say what the caller really wanted.
format: rulekit-dialogs
version: 1
ontology: restaurants

dialogs:
  - id: thai
    turns:
      - system: welcomemsg()
        user:
          - inform(food = turkish, pricerange = cheap) at 0.5
          - inform(food = thai, pricerange = cheap) at 0.3
          - inform(pricerange = cheap) at 0.2
        label:
          transcript: I'd like some cheap Thai food
          goal: {food: thai, pricerange: cheap}
          method: byconstraints
          requested: []
      - system: expl-conf(food = turkish)
        user:
          - negate(), inform(food = thai) at 0.6
          - negate() at 0.3
          - affirm() at 0.1
        label:
          transcript: No, Thai
          goal: {food: thai, pricerange: cheap}
          method: byconstraints
          requested: []
      - system: request(area), impl-conf(food = thai)
        user:
          - inform(this = dontcare) at 0.8
          - inform(area = north) at 0.2
        label:
          transcript: I don't mind
          goal: {food: thai, pricerange: cheap, area: dontcare}
          method: byconstraints
          requested: []
      - system: offer(name = "lotus lantern"), inform(food = thai)
        user:
          - request(phone) at 0.9
          - request(postcode) at 0.1
        label:
          transcript: What's their phone number?
          goal: {food: thai, pricerange: cheap, area: dontcare}
          method: byconstraints
          requested: [phone]

  - id: greek
    turns:
      - system: welcomemsg()
        user:
          - inform(food = french, area = south) at 0.6
          - inform(food = greek, area = south) at 0.4
        label:
          transcript: Somewhere Greek in the south
          goal: {food: greek, area: south}
          method: byconstraints
          requested: []
      - system: offer(name = "copper ladle"), inform(food = french)
        user:
          - deny(food = french) at 0.7
          - reqalts() at 0.3
        label:
          transcript: Not French
          goal: {food: greek, area: south}
          method: byconstraints
          requested: []
      - system: request(food)
        user: inform(food = greek)
        label:
          transcript: Greek
          goal: {food: greek, area: south}
          method: byconstraints
          requested: []
