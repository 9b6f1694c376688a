version: "3.1"

rules:
  - rule: track every message, also one that the NLU is unsure of
    steps:
      - or:
          - intent: inform
          - intent: affirm
          - intent: deny
          - intent: rule_out
          - intent: dont_mind
          - intent: start_over
          - intent: out_of_scope
          - intent: nlu_fallback
      - action: action_track
