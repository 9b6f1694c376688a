# German phrases for `rulekit simulate`.
format: rulekit-templates
version: 1

user:
  inform: ["{value} bitte", "am liebsten {value}", "ich dachte an {value}"]
  answer: ["{value}", "{value} bitte", "ich glaube {value}"]
  dontcare: ["{slot} ist mir egal", "{slot} ganz egal"]
  deny: ["nicht {value}", "doch nicht {value}"]
  add: ["dazu {value}", "und {value}"]
  remove: ["ohne {value}"]
  replace: ["nur {value}"]
  affirm: ["ja", "ja genau", "richtig"]
  negate: ["nein", "das ist falsch"]
  request: ["was haben Sie bei {slot} notiert"]
  bye: ["danke das war alles", "auf Wiederhören"]

system:
  welcome: ["Guten Tag, was kann ich für Sie tun?"]
  request: ["Welche {slot}?"]
  confirm: ["Sagten Sie {value}?"]
  echo: ["Gut, {value}."]
  inform: ["Ich habe {value} notiert."]
  reqmore: ["Sonst noch etwas?"]

slots:
  anliegen:
    name: Anliegen
    user: {inform: ["es geht um {value}", "ich rufe wegen {value} an"]}
    system: {request: ["Worum geht es?"]}
  tag:
    name: Tag
    system: {request: ["An welchem Tag können Sie?"]}
  tageszeit: {name: Tageszeit}
  kasse: {name: Kasse}
