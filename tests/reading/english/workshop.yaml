slots:
  size: [S, M, L, XL]
  gear: {many: true, values: [helmet, lock, lights]}
  service: [standard, express]
  start: {type: time}
  end: {type: time}
  length: {type: duration}
  riders: {range: [1, 12]}
  first_name: {type: name}
  surname: {type: name}
  ticket: {type: code, shape: AA9999}
  damage: {values: ["yes", "no"], called: [damaged]}
  bought_on: {type: date, max: today}
  service_day: {type: date, min: today}
  street: {open: true}
