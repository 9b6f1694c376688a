# A made-up clinic, to try typed values, tables, options and tasks on.
format: rulekit-ontology
version: 1

slots:
  doctor: {values: [Patel, Nguyen, "O'Brien"], called: [dr]}
  branch:
    values: [Downtown, Northside, Riverside]
    synonyms: {Northside: [uptown], Riverside: [uptown]}
    called: [clinic, location]
  day: {type: date, min: today}
  time: {type: time, min: "08:00", max: "18:00", intervals: true}
  pickup: {type: time, called: [lift home]}
  patients: {range: [1, 6], called: [people, of us], default: 1}
  name: {type: name}
  phone: {type: phone, region: US, called: [number]}
  reference: {type: code, shape: AA9999}
  needs: {many: true, values: [wheelchair, interpreter, parking], expires: PT1H}
  urgency: {values: [routine, urgent], expires: 2}

requestable: [address, price]

tables:
  staff: ./clinic-staff.csv

tasks:
  book: {needs: [doctor, day, time, patients, name], called: [appointment]}
  cancel: {needs: [reference]}
  callback: {needs: [phone], called: [call me back]}

facts:
  depends-on: [[time, doctor], [time, day]]
  before: [[time, pickup]]
