slots:
  from_city: {open: true}
  to_city: {open: true}
  leave_at: {type: time}
  arrive_by: {type: time}
  amount: {type: number}
  note: {open: true}
  floor: {range: [1, 20]}
  spots: {range: [1, 6]}
  town: {open: true}
  first_name: {type: name}
  last_name: {type: name}
