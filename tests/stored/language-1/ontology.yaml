format: rulekit-ontology
version: 1

slots:
  food: [thai, greek, french]
  area: [north, south]
  people: ["2", "20"]
  extras: {values: [wifi, terrace], many: true}
  hotel.area: [north, south]

requestable: [phone, addr]
