slots:
  size: [small, medium, large, extra large]
  crust: [thin crust, deep dish, stuffed crust, gluten-free]
  toppings: {many: true, values: [ham, mushrooms, black olives, onions, green peppers, pineapple, pepperoni, extra cheese, anchovies]}
  quantity: {range: [1, 20], called: [pizzas]}
  order_type: [delivery, pickup]
  address: {open: true, phrases: ["deliver to $value", "I live at $value"]}
  payment: [cash, card, PayPal]
  spicy: ["yes", "no"]
  drink: [Coke, Diet Coke, Sprite, 7up, water, none]
requestable: [price, phone, hours, duration, allergens]
