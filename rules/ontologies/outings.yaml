# A made-up evening out, to try the rule library on: a table, a taxi there, and a pizza afterwards.
format: rulekit-ontology
version: 1

slots:
  table.food: [greek, italian, thai]
  table.place: &places [blue heron, copper ladle, saffron gate, station]
  table.day: &days [monday, tuesday, wednesday, thursday, friday, saturday, sunday]
  table.time: ["18:00", "19:00", "20:00", "21:00"]
  table.people: {range: [1, 12]}
  taxi.from: *places
  taxi.to: *places
  taxi.day: *days
  taxi.people: {range: [1, 6]}
  pizza.size: [small, medium, large]
  pizza.toppings: {many: true, values: [ham, mushrooms, olives, onions]}

requestable: [address, phone, price]

facts:
  kind: [[table.place, place], [taxi.from, place], [taxi.to, place]]
  depends-on: [[table.place, table.food], [table.time, table.place], [table.time, table.day]]
  carries: [[table.place, taxi.to], [table.day, taxi.day], [table.people, taxi.people]]
  lasting: [table.people]
