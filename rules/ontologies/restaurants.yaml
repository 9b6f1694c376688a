# A small restaurant finder, to try trackers on.
# Its slots, areas and price ranges are those of DSTC2 (Henderson, Thomson and Williams, 2014).
# The foods are a short list of common cuisines, and the names are made up.
format: rulekit-ontology
version: 1

slots:
  food:
    description: the kind of food
    values: [african, british, chinese, european, french, greek, indian, italian, japanese, korean,
             lebanese, mediterranean, mexican, modern european, north american, persian, portuguese,
             seafood, spanish, thai, turkish, vegetarian, vietnamese]
    synonyms:
      north american: [american]
      vegetarian: [veggie]
  area:
    description: the part of town
    values: [centre, north, south, east, west]
    synonyms:
      centre: [center, central, downtown]
  pricerange:
    description: how much a meal costs
    values: [cheap, moderate, expensive]
    synonyms:
      cheap: [inexpensive]
      moderate: [moderately priced, mid-range]
      expensive: [upmarket]
  name:
    description: the name of the restaurant
    values: [blue heron, copper ladle, lotus lantern, olive and thyme, saffron gate, the salt cellar]

requestable: [name, food, area, pricerange, addr, phone, postcode, signature]

aliases:
  slots:
    pricerange: [price range]
    addr: [address]
