# Made up to show the rules at work.
format: rulekit-dialogs
version: 1
ontology: ./ontology.yaml

dialogs:
  - id: flight and car
    turns:
      - user: provide(destination = wien) at 0.8
        label: {goal: {flight.to: Vienna}}
      - system: request(flight.from)
        user: provide(city = Lisbon) at 0.7 or provide(city = Oslo) at 0.2
        label: {goal: {flight.from: Lisbon, flight.to: Vienna}}
      - system: offer(flight.time = "06:45", flight.to = Vienna)
        user: book()
        label: {goal: {flight.from: Lisbon, flight.to: Vienna, flight.time: 06:45}}
      - user: provide(car.size = van)
        label:
          goal: {flight.from: Lisbon, flight.to: Vienna, flight.time: 06:45, car.city: Vienna, car.size: van}

  - id: another city
    turns:
      - user: provide(hotel.city = Oslo, hotel.name = "Blue Heron", hotel.nights = 3)
        label: {goal: {hotel.city: Oslo, hotel.name: Blue Heron, hotel.nights: 3}}
      - system: confirm(hotel.city = Oslo, hotel.nights = 3)
        user: no(), provide(hotel.city = zurich)
        label: {goal: {hotel.city: Zürich, hotel.nights: 3}}
