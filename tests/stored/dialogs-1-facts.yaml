format: rulekit-dialogs
version: 1
dialogs:
  - turns:
      - system: offer(t = 9), offer(t = 10), select(d = tue, d = mon)
        facts: {free: [9], near: [[a, b]], shut: []}
        user: select(nth = 2)
