slots:
  tisch.küche: [italienisch, griechisch, österreichisch, vegetarisch]
  tisch.preisklasse: [billig, mäßig, teuer]
  tisch.gegend: [Norden, Süden, Zentrum]
  tisch.tag: {type: date, min: today}
  tisch.dauer: {type: duration}
  tisch.terrasse: [ja, nein]
  taxi.tag: {type: date, min: today}
  taxi.von: {open: true}
  taxi.nach: {open: true}
  pizza.groesse: [klein, mittel, groß]
  pizza.belag: {many: true, values: [Schinken, Pilze, Oliven, Zwiebeln]}
  pizza.anzahl: {range: [1, 9], called: [pizzen]}
  pizza.getränk: [Cola, Wasser, keins]
  pizza.lieferadresse: {open: true, phrases: ["liefern an $value", "bringen an $value"]}
  pizza.art: [Lieferung, Abholung]
requestable: [telefon, tisch.küche, wlan]
