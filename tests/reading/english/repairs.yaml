slots:
  jobs: {many: true, values: [filter change, polish, wheel check]}
  handover: [drop off, courier]
  plan: [basic, premium]
  meeting: [online, in person]
  weekday: [tuesday, thursday]
  boxes: {range: [1, 9]}
  bay: {range: [100, 999]}
  year: {range: [1980, 2030]}
  warranty: ["yes", "no"]
  registered: ["yes", "no"]
