slots:
  start: &orte [Köln, München, Zürich, Frankfurt am Main, Essen]
  ziel: *orte
  hinfahrt: {type: date, min: today}
  rückfahrt: {type: date, min: today}
  abfahrtszeit: {type: time}
  ankunftszeit: {type: time}
  koffer: {range: [0, 5]}
  sitz: [Fenster, Gang]
  budget: {type: number, intervals: true}
  empfänger: {type: name}
  reihe: {range: [1, 30]}
  tickets: {range: [1, 9]}
