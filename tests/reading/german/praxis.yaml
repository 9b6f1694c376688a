slots:
  arzt: [Weber, Müller, Yilmaz]
  standort: [Altstadt, Nordstadt, Südviertel]
  tag: {type: date, min: today}
  uhrzeit: {type: time, min: "08:00", max: "18:00", intervals: true}
  personen: {range: [1, 6]}
  name: {type: name}
  telefon: {type: phone, region: DE}
  referenz: {type: code, shape: AA9999}
  hilfen: {many: true, values: [Rollstuhl, Dolmetscher, Parkplatz]}
  dringlichkeit: [normal, dringend]
requestable: [adresse, preis, oeffnungszeiten, dauer]
tasks:
  buchen: {needs: [arzt, tag, uhrzeit, name], called: [termin]}
  absagen: {needs: [referenz]}
  rueckruf: {needs: [telefon]}
