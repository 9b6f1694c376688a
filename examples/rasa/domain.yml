# What actions.py needs in a Rasa 3 domain.
version: "3.1"

intents: [inform, affirm, deny, rule_out, dont_mind, start_over, out_of_scope]
entities: [cuisine, location, price]
actions: [action_track]

# Only the action fills these, so that a doubtful entity never lands in a slot.
slots:
  rulekit_state: &tracked
    type: text
    influence_conversation: false
    mappings:
      - type: custom
  rulekit_asked: *tracked
  food: *tracked
  area: *tracked
  pricerange: *tracked
