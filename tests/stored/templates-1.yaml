format: rulekit-templates
version: 1
user:
  inform: ["{slot} {value}"]
  answer: ["{value}"]
  dontcare: ["{slot} egal"]
  deny: ["nicht {value}"]
  add: ["mit {value}"]
  remove: ["ohne {value}"]
  replace: ["nur {value}"]
  affirm: [ja]
  negate: [nein]
  request: ["{slot}?"]
  bye: [danke]
system:
  welcome: [Hallo]
  request: ["{slot}?"]
  confirm: ["{value}?"]
  echo: ["Gut, {value}."]
  inform: ["{slot}: {value}"]
  reqmore: ["Noch etwas?"]
slots:
  code:
    name: Postleitzahl
    examples: [01223]
    user: {answer: ["die {value}"]}
    system: {request: ["Wohin?"]}
