# The 30 slots of the five main domains of MultiWOZ 2.1 (Budzianowski et al., 2018; Eric et al., 2020).
# All are open and list no values. The aliases are the names that the corpus's acts, and ConvLab's
# unified format, use for the slots of its states.
format: rulekit-ontology
version: 1

slots:
  attraction.area:
    <<: &any
      open: true
      synonyms:
        dontcare: [don't care, do n't care, dont care, do nt care]
    description: the part of town
  attraction.name: {<<: *any, description: the name of the attraction}
  attraction.type: {<<: *any, description: the kind of attraction}
  hotel.area: {<<: *any, description: the part of town}
  hotel.name: {<<: *any, description: the name of the hotel}
  hotel.type: {<<: *any, description: hotel or guesthouse}
  hotel.pricerange: {<<: *any, description: the price range}
  hotel.stars: {<<: *any, description: the star rating}
  hotel.internet: {<<: *any, description: whether it has internet}
  hotel.parking: {<<: *any, description: whether it has parking}
  hotel.day: {<<: *any, description: the day of arrival}
  hotel.people: {<<: *any, description: the number of guests}
  hotel.stay: {<<: *any, description: the number of nights}
  restaurant.area: {<<: *any, description: the part of town}
  restaurant.name: {<<: *any, description: the name of the restaurant}
  restaurant.food: {<<: *any, description: the kind of food}
  restaurant.pricerange: {<<: *any, description: the price range}
  restaurant.day: {<<: *any, description: the day of the booking}
  restaurant.people: {<<: *any, description: the number of diners}
  restaurant.time: {<<: *any, description: the time of the booking}
  taxi.departure: {<<: *any, description: the place to leave from}
  taxi.destination: {<<: *any, description: the place to go to}
  taxi.leaveat: {<<: *any, description: the time to leave}
  taxi.arriveby: {<<: *any, description: the time to arrive by}
  train.departure: {<<: *any, description: the station to leave from}
  train.destination: {<<: *any, description: the station to go to}
  train.leaveat: {<<: *any, description: the time to leave}
  train.arriveby: {<<: *any, description: the time to arrive by}
  train.day: {<<: *any, description: the day of travel}
  train.people: {<<: *any, description: the number of tickets}

requestable: [
  attraction.address, attraction.area, attraction.fee, attraction.phone, attraction.postcode,
  attraction.type,
  hotel.address, hotel.area, hotel.internet, hotel.parking, hotel.phone, hotel.postcode,
  hotel.pricerange, hotel.ref, hotel.stars, hotel.type,
  restaurant.address, restaurant.area, restaurant.food, restaurant.phone, restaurant.postcode,
  restaurant.pricerange, restaurant.ref,
  taxi.car, taxi.phone,
  train.arriveby, train.duration, train.id, train.leaveat, train.ref, train.ticket]

aliases:
  slots:
    attraction.address: [attraction.addr]
    attraction.postcode: [attraction.post]
    attraction.fee: [attraction.entrance fee]
    hotel.pricerange: [hotel.price, hotel.price range]
    hotel.day: [hotel.book day]
    hotel.people: [hotel.book people]
    hotel.stay: [hotel.book stay]
    hotel.address: [hotel.addr]
    hotel.postcode: [hotel.post]
    restaurant.pricerange: [restaurant.price, restaurant.price range]
    restaurant.day: [restaurant.book day]
    restaurant.people: [restaurant.book people]
    restaurant.time: [restaurant.book time]
    restaurant.address: [restaurant.addr]
    restaurant.postcode: [restaurant.post]
    taxi.departure: [taxi.depart]
    taxi.destination: [taxi.dest]
    taxi.leaveat: [taxi.leave, taxi.leave at]
    taxi.arriveby: [taxi.arrive, taxi.arrive by]
    taxi.car: [taxi.type]
    train.departure: [train.depart]
    train.destination: [train.dest]
    train.leaveat: [train.leave, train.leave at]
    train.arriveby: [train.arrive, train.arrive by]
    train.people: [train.book people]
    train.duration: [train.time]
    train.id: [train.train id]
    train.ticket: [train.price]
