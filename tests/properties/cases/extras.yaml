format: rulekit-ontology
version: 1

slots:
  extras: {many: true, values: [wifi, parking]}
