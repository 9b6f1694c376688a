# The phrases from which `rulekit simulate` makes words. One of each list is drawn at random.
# {slot} stands for the slot's name, and {value} for the value or one of its synonyms.
format: rulekit-templates
version: 1

user:
  inform: ["the {slot} should be {value}", "i would like {value} for the {slot}", "{slot} {value}"]
  answer: ["{value}", "{value} please", "make it {value}", "i think {value}"]
  dontcare: ["any {slot} will do", "i don't care about the {slot}", "the {slot} doesn't matter"]
  deny: ["not {value}", "forget {value}"]
  add: ["add {value} to the {slot}", "with {value}", "{value} as well"]
  remove: ["take {value} off the {slot}", "without {value}", "no {value} after all"]
  replace: ["just {value} for the {slot}", "only {value}"]
  affirm: ["yes", "that's right", "yes please", "correct"]
  negate: ["no", "that's wrong", "no no"]
  request: ["what is the {slot}", "can you tell me the {slot}"]
  bye: ["that's all", "thank you goodbye", "bye"]
  task: ["i want to {value}", "{value} please"]
  nth: ["the {value} one", "i'll take the {value} one"]
  select: ["the {value} one", "i'll take {value}"]
  lowest: ["the one with the lowest {slot}"]
  highest: ["the one with the highest {slot}"]
  reject: ["not the {value} one"]
  increase: ["increase the {slot} by {value}"]
  decrease: ["reduce the {slot} by {value}"]

system:
  welcome: ["Hello, how may I help you?"]
  request: ["What {slot} would you like?", "Which {slot}?"]
  confirm: ["Did you say {value} for the {slot}?", "So the {slot} is {value}?"]
  echo: ["Okay, {value}.", "{value} for the {slot}, then."]
  inform: ["The {slot} is {value}."]
  reqmore: ["Anything else?", "Can I help with anything else?"]
  offer: ["There is {value}.", "I can offer {value}."]
  summary: ["So that is {value}. Is that right?"]
  done: ["That is done: {value}."]

# The words for a position, a duration or an interval, in either speaker's {value}.
values:
  first: first
  second: second
  third: third
  last: last
  minutes: "{value} minutes"
  days: "{value} days"
  between: "between {start} and {end}"
  from: "after {start}"
  until: "before {end}"

# A slot may have its own name, values and phrases:
#
# slots:
#   delivery.street:
#     name: address
#     examples: [Mill Road, Castle Street]
#     user:
#       inform: ["bring it to {value}"]
#     system:
#       request: ["Where shall we bring it?"]
