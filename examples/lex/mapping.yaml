# What the intents and slots of a Lex bot mean to the tracker.
# FindRestaurant needs no line: an intent that is not listed passes its slots on.
format: rulekit-mapping
version: 1

intents:
  StartOver: restart()

entities:
  Cuisine: food
  PartOfTown: area
