slots:
  origine: &luoghi [Roma, Milano, "L'Aquila", Forlì, La Spezia]
  destinazione: *luoghi
  data_andata: {type: date, min: today}
  data_ritorno: {type: date, min: today}
  ora_partenza: {type: time}
  ora_arrivo: {type: time}
  bagagli: {range: [0, 5]}
  budget: {type: number, intervals: true}
  destinatario: {type: name}
  fila: {range: [1, 30]}
  biglietti: {range: [1, 9]}
