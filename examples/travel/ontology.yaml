# A trip in three domains. The facts tell the rule library how their slots bear on each other.
format: rulekit-ontology
version: 1

slots:
  flight.from: &city
    values: [Lisbon, Oslo, Paris, Vienna, Zürich]
    synonyms: {Zürich: [zurich], Vienna: [wien]}
  flight.to: *city
  flight.day: &days [monday, tuesday, wednesday, thursday, friday, saturday, sunday]
  flight.time: ["06:45", "12:30", "18:10"]
  hotel.city: *city
  hotel.day: *days
  hotel.nights: {range: [1, 14]}
  hotel.name: {open: true}
  car.city: *city
  car.size: [small, estate, van]

requestable: [flight.price, hotel.price, hotel.address]

# What the bot's own parser calls things.
aliases:
  slots: {flight.from: [origin], flight.to: [destination]}
  acts: {inform: [provide], affirm: [yes], negate: [no], select: [book]}

facts:
  kind: [[flight.from, city], [flight.to, city], [hotel.city, city], [car.city, city]]
  carries: [[flight.to, hotel.city], [flight.day, hotel.day], [flight.to, car.city]]
  depends-on: [[flight.time, flight.day], [flight.time, flight.to], [hotel.name, hotel.city]]
