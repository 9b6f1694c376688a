format: rulekit-thresholds
version: 1
accept: 0.8926
choose: 0.5
confirm: 0.25
slots:
  name:
    accept: 0.99
