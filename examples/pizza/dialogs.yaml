# Made up to show the rules at work. A label's list is the whole set.
format: rulekit-dialogs
version: 1
ontology: ./ontology.yaml

dialogs:
  - id: from the menu
    turns:
      - user: order(pizza = diavola), inform(size = big) at 0.9
        label: {goal: {size: large, toppings: [salami, jalapeños]}}
      - system: reqmore()
        user: add(toppings = onions) at 0.7 or add(toppings = olives) at 0.3
        label: {goal: {size: large, toppings: [salami, jalapeños, onions]}}
      - system: request(street)
        user: inform(this = "Mill Road"), vegetarian()
        label: {goal: {size: large, toppings: [jalapeños, onions], street: Mill Road}}

  - id: second thoughts
    turns:
      - user: inform(count = two), add(drinks = cola), add(drinks = water)
        label: {goal: {count: 2, drinks: [cola, water]}}
      - system: confirm(drinks = water)
        user: negate(), add(toppings = mushrooms)
        label: {goal: {count: 2, drinks: [cola], toppings: [mushrooms]}}
      - user: replace(drinks = lemonade), reset(toppings)
        label: {goal: {count: 2, drinks: [lemonade]}}
