format: rulekit-ontology
version: 1

slots:
  guide: {synonyms: {Ana: [a local], Bo: [a local]}, default: ana}
  tour.day: {type: date, min: today, max: 2030-12-31}
  start: {type: time, intervals: true, called: [hour], phrases: [from $value]}
  length: {type: duration, max: 90 min, expires: PT10M}
  price: {type: number, min: 0, expires: 0}
  ticket: {type: code, shape: [AA-99, XXX]}
  phone: {type: phone, region: NO}
  email: {type: email}
  name: {type: name, exact: true}

domains:
  tour: {called: [walk]}

tasks:
  book: {needs: [tour.day, name], called: [reserve], description: Take a place}

tables:
  tours: ./table-1.csv
  fees:
    - [price, note]
    - [12.50, ""]
