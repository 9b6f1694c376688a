# Made up to show the rules at work, and model-labelled.
format: rulekit-dialogs
version: 1
ontology: ./ontology.yaml

dialogs:
  - id: the second offer
    turns:
      - context: {now: "2027-03-04T10:00"}
        user: inform(task = book), inform(day = 2027-03-09)
        label: {goal: {day: 2027-03-09}}
      - system: offer(doctor = Okafor, time = "16:00"), offer(doctor = Moreau, time = "09:00")
        user: select(nth = 2) at 0.8 or select(nth = 1) at 0.2
        label: {goal: {day: 2027-03-09, doctor: Moreau, time: "09:00"}}
      - system: request(name)
        user: inform(this = "Ada Byrne"), postpone(weeks = 1)
        label: {goal: {day: 2027-03-16, doctor: Moreau, name: Ada Byrne}}

  - id: misheard twice
    turns:
      - context: {now: "2027-03-04T10:00"}
        user: inform(task = book), inform(branch = Hillside), inform(day = 2027-03-09)
        label: {goal: {branch: Hillside, day: 2027-03-09}}
      - system: request(doctor)
        user: inform(this = Okafor) at 0.55 or inform(this = Moreau) at 0.45
        label: {goal: {branch: Hillside, day: 2027-03-09, doctor: Moreau}}
      - system: request(time)
        facts:
          taken: [[Moreau, 2027-03-09, "09:15"]]
        user: inform(this = "9:15") at 0.6 or inform(this = "9:50") at 0.4
        label: {goal: {branch: Hillside, day: 2027-03-09, doctor: Moreau, time: "09:50"}}

  - id: a reference in pieces
    turns:
      - user: inform(task = cancel)
        label: {goal: {}}
      - system: request(reference)
        user: inform(this = "k r 2")
        label: {goal: {}}
      - system: request(reference)
        user: inform(this = "086")
        label: {goal: {reference: KR2086}}
      - system: confirm(reference = KR2086)
        user: amend(slot = reference, at = last, to = 3)
        label: {goal: {reference: KR2083}}
