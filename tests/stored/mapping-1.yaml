format: rulekit-mapping
version: 1
intents:
  rule_out: deny($slot = $value)
  ask_phone: request(phone)
  chitchat: nothing
entities:
  cuisine: food
  place.target: area
  noise: nothing
