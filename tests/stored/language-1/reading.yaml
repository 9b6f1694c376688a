slots:
  from: {values: [leeds, york], phrases: ["leaving $value"]}
  to: [leeds, york]
  class: {values: [cheap, first], called: [fare]}
  seats: {range: [1, 9]}
  note: {open: true}
