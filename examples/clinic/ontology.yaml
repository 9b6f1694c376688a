# A made-up clinic's phone line.
format: rulekit-ontology
version: 1

slots:
  doctor: {called: [dr]}  # Its values come from the table.
  branch:
    values: [Harbour, Hillside, Old Town]
    synonyms: {Harbour: [by the water], Old Town: [by the water]}
    called: [clinic]
  day: {type: date, min: today}
  time: {type: time, min: "08:00", max: "18:00", intervals: true}
  patients: {range: [1, 6], default: 1, called: [people, of us]}
  name: {type: name}
  reference: {type: code, shape: AA9999}
  phone: {type: phone, region: US, called: [number]}
  urgency: {values: [routine, urgent], expires: PT30M}

tables:
  staff: ./staff.csv

tasks:
  book: {needs: [doctor, day, time, patients, name], called: [appointment]}
  cancel: {needs: [reference]}
  callback: {needs: [phone], called: [call me back]}

facts:
  depends-on: [[time, doctor], [time, day]]
