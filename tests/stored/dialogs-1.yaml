format: rulekit-dialogs
version: 1
ontology: ./ontology-1.yaml
dialogs:
  - id: 007
    about: {caller: a}
    turns:
      - system: request(parking)
        system_words: Parking?
        user: inform(parking = no) at 0.6 or nothing at 0.3
        words: {no: 0.6, now: 0.3}
        context: {channel: phone}
        label:
          goal: {parking: no, extras: [wifi, cot]}
          method: byname
          requested: [price]
          acts: inform(parking = no)
          transcript: no
          domains: [hotel]
      - |
        pretend words suggests code = 01223 at 0.5 with entropy = 0.25
        user: nothing
