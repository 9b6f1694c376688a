slots:
  origin: &c [New York, London, Paris, San Francisco, St. Louis, Nice, Reading, São Paulo, Los Angeles]
  destination: *c
  departure_date: {type: date, min: today}
  return_date: {type: date, min: today}
  passengers: {range: [1, 9]}
  cabin: [economy, premium economy, business, first]
  seat: [window, aisle, middle]
  bags: {range: [0, 5]}
  budget: {type: number, intervals: true}
  recipient: {type: name}
  booking_ref: {type: code, shape: XXXXXX}
tasks:
  book_flight: {needs: [origin, destination, departure_date]}
  cancel_booking: {needs: [booking_ref]}
  check_status: {needs: [booking_ref]}
