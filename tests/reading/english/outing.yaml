slots:
  table.food: [thai, greek, seafood, north african]
  table.area: [north, south, centre]
  table.pricerange: [cheap, moderate, expensive]
  table.day: {type: date, min: today}
  table.time: {type: time, min: "11:00", max: "23:00", intervals: true}
  table.guests: {range: [1, 12]}
  table.length: {type: duration}
  table.parking: ["yes", "no"]
  table.name: {type: name}
  table.phone: {type: phone, region: US}
  taxi.day: {type: date, min: today}
requestable: [address, table.food, rating, fee]
