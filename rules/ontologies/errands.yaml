# Three made-up services, with the facts that a Schema-Guided `schema.json` gives, to try `sgd` on.
format: rulekit-ontology
version: 1

slots:
  Cinema.town: &any {open: true}
  Cinema.film: *any
  Cinema.date: *any
  Cinema.seats: {range: [1, 6]}
  Cinema.price: *any
  Cinema.address: *any
  Cab.destination: *any
  Cab.riders: {range: [1, 4]}
  Forecast.location: *any
  Forecast.date: *any

requestable: [Cinema.price, Cinema.address]

facts:
  intent: [[Cinema.Find, Cinema], [Cinema.Book, Cinema], [Cab.Order, Cab], [Forecast.Get, Forecast]]
  transactional: [Cinema.Book, Cab.Order]
  requires:
    - [Cinema.Find, Cinema.town]
    - [Cinema.Book, Cinema.film]
    - [Cab.Order, Cab.destination]
    - [Cab.Order, Cab.riders]
    - [Forecast.Get, Forecast.location]
  accepts: [[Cinema.Book, Cinema.date], [Cinema.Book, Cinema.seats], [Forecast.Get, Forecast.date]]
  categorical: [Cinema.seats, Cab.riders]
  proposed-kind:
    - [Cinema.town, city]
    - [Cinema.film, film]
    - [Cinema.date, date]
    - [Cinema.seats, party-size]
    - [Cinema.address, address]
    - [Cab.destination, location]
    - [Cab.riders, party-size]
    - [Forecast.location, location]
    - [Forecast.date, date]
