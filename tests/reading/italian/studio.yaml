slots:
  medico: [Ferrari, "D'Angelo", Esposito]
  sede: [Navigli, Porta Romana, Isola]
  giorno: {type: date, min: today}
  orario: {type: time, min: "08:00", max: "18:00", intervals: true}
  persone: {range: [1, 6]}
  nome: {type: name}
  telefono: {type: phone, region: IT}
  riferimento: {type: code, shape: AA9999}
  esigenze: {many: true, values: [sedia a rotelle, interprete, parcheggio]}
  urgenza: [ordinaria, urgente]
requestable: [indirizzo, prezzo, apertura, durata]
tasks:
  prenotare: {needs: [medico, giorno, orario, nome], called: [appuntamento, visita]}
  disdire: {needs: [riferimento]}
  richiamare: {needs: [telefono]}
