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

system:
  welcome: ["Hello, how may I help you?"]
  request: ["What {slot} would you like?", "Which {slot}?"]
  confirm: ["Did you say {value} for the {slot}?", "So the {slot} is {value}?"]
  echo: ["Okay, {value}.", "{value} for the {slot}, then."]
  inform: ["The {slot} is {value}."]
  reqmore: ["Anything else?", "Can I help with anything else?"]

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
