# What Rasa's intents and entities mean to the tracker.
# An intent that is not listed passes its entities on, and `affirm` and `deny` are yes and no.
format: rulekit-mapping
version: 1

intents:
  rule_out: deny($slot = $value)
  dont_mind: inform(this = dontcare)
  start_over: restart()
  out_of_scope: nothing

entities:
  cuisine: food
  location: area
  price: pricerange
