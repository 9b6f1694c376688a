# A pizza shop. An order has two lists: its toppings and its drinks.
format: rulekit-ontology
version: 1

slots:
  size:
    values: [small, medium, large]
    synonyms: {large: [big, family size]}
  toppings:
    many: true
    values: [anchovies, ham, jalapeños, mushrooms, olives, onions, pineapple, salami]
    synonyms: {jalapeños: [jalapenos, chillies]}
  drinks: {many: true, values: [cola, lemonade, water]}
  count: {range: [1, 20], synonyms: {1: [one], 2: [two, a couple], 3: [three]}}
  street: {open: true}

requestable: [price, waiting time]

facts:
  comes-with:
    - [hawaiian, ham]
    - [hawaiian, pineapple]
    - [diavola, salami]
    - [diavola, jalapeños]
  meat: [anchovies, ham, salami]
