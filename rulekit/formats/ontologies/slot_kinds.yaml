# Everyday English words that tell what kind of value a slot holds.
#
# The words of a slot's name and description are read together, in lower case. The first entry
# that fits gives the kind. An entry fits if each list under `words` has one of those words, and
# `unless` has none. An entry with no kind keeps later ones from fitting.

- words: [[whether, boolean, flag, price, cost, fee, rating, phone, email, duration, balance]]

# The first or last day of a journey, a stay or a hire.
- kind: trip-date
  words:
    - [date]
    - [start, starting, first, end, ending, last, until, depart, departure, departing, leave,
       leaving, arrival, return, returning, check, checkin, checkout, pick, pickup, drop, dropoff,
       journey, trip, travel, stay, rental]
- words: [[birth, birthday, expiry, expiration, release, released]]
- kind: date
  words: [[date]]
- words: [[time]]

- kind: party-size
  words:
    - [number, num, count, size, many]
    - [people, persons, adults, guests, passengers, travelers, travellers, riders, diners, visitors,
       attendees, party, group, seats, tickets]
  unless: [available, left, remaining]

- words: [[station, airport, terminal, stop, pickup]]
  unless: [city, town]
- kind: origin
  words:
    - [city, town, origin]
    - [origin, originates, from, source, leave, leaves, leaving, depart, departs, departing,
       departure, start, starts, starting]
  unless: [destination, arrival, arrive, arrives, arriving]
- kind: city
  words: [[city, town]]

# A town or a spot in one: the words don't say which.
- kind: location
  words: [[destination, whereabouts]]
- kind: address
  words: [[address, street]]
- kind: place
  words: [[name], [attraction, landmark, sight, monument]]
- kind: place
  words: [[venue]]
- kind: location
  words: [[location]]

- kind: film
  words: [[name, title], [movie, film]]
  unless: [director, directed, actor, actors, starring, cast, theater, theatre, cinema, genre]
