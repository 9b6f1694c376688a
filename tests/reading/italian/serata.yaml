slots:
  tavolo.cucina: [greco, europeo, europea moderna, giapponese, vegetariano]
  tavolo.prezzo: [economico, moderato, caro]
  tavolo.zona: [nord, sud, centro]
  tavolo.giorno: {type: date, min: today}
  tavolo.durata: {type: duration}
  tavolo.terrazza: [sì, "no"]
  taxi.giorno: {type: date, min: today}
  taxi.partenza: {open: true}
  taxi.destinazione: {open: true}
  pizza.formato: [piccola, media, grande]
  pizza.ingredienti: {many: true, values: [prosciutto, funghi, olive, cipolle]}
  pizza.quantita: {range: [1, 9], called: [pizze]}
  pizza.bibita: [aranciata, acqua, nessuna]
  pizza.indirizzo: {open: true, phrases: ["consegna in $value", "portatela in $value"]}
  pizza.servizio: [consegna, asporto]
requestable: [telefono, tavolo.cucina, wifi]
