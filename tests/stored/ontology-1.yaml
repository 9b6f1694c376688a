format: rulekit-ontology
version: 1
slots:
  parking: [yes, no]
  hotel.city:
    description: where to stay
    values: [Zürich, Oslo]
    synonyms: {Zürich: [zurich]}
  code: {values: [01223, "12:30"], open: true, domain: post}
  extras: {many: true, values: [wifi, cot]}
  people: {range: [1, 4]}
requestable: [price]
aliases:
  slots: {hotel.city: [town]}
  acts: {inform: [tell]}
facts:
  free: [wifi]
  near: [[Zürich, Oslo]]
