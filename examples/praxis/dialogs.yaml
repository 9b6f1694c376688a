# Made up to show the rules at work. The user gives words, and no acts.
format: rulekit-dialogs
version: 1
ontology: ./ontology.csv

dialogs:
  - id: Rezept
    turns:
      - words: Guten Tag, meine Tabletten sind alle.
        label: {goal: {anliegen: Rezept}}
      - system: request(tag)
        words: Nicht Montag, lieber Mittwoch früh.
        label: {goal: {anliegen: Rezept, tag: Mittwoch, tageszeit: vormittags}}
      - system: expl-conf(tageszeit = vormittags)
        words: Nein, doch besser am Nachmittag.
        label: {goal: {anliegen: Rezept, tag: Mittwoch, tageszeit: nachmittags}}

  - id: Überweisung
    turns:
      - words: {eine Überweisung bitte: 0.7, eine Überraschung bitte: 0.3}
        label: {goal: {anliegen: Überweisung}}
      - system: request(tag)
        words: Egal. Ich bin übrigens Privatpatientin.
        label: {goal: {anliegen: Überweisung, tag: dontcare, kasse: privat}}
