# The experiments of Fix and Frezza-Buet, "YARBUS: Yet Another Rule Based belief Update System"
# (2015), on the live SLU.
#
#   rulekit data get dstc2
#   rulekit experiment examples/paper.yaml -o paper
#
# Splits that you lack are skipped. For any other, such as a test set, add --data PATH.flist.
# For the paper's tables on another parser's hypotheses, add --slu FILE.jsonl.
format: rulekit-experiment
version: 1
title: The YARBUS paper

data:
  - {path: dstc2_train, optional: true}
  - {path: dstc2_dev, optional: true}
  - {path: dstc3_seed, optional: true}

studies:
  # Section 3.1
  - title: Labelled acts
    trackers:
      - {rules: yarbus, input: gold, leave-one-out: [impl-conf]}

  # Tables 1 to 4. The paper prunes on DSTC3, and not on DSTC2.
  - title: Baselines
    trackers:
      - {rules: yarbus, grid: {floor: [0, 0.01]}}
      - top-hyp
      - focus
      - hwu
      - hwu-original

  # Section 3.3 and figure 4
  - title: Belief size
    trackers:
      - {rules: yarbus, grid: {floor: [0, 1e-10, 0.0001, 0.001, 0.01, 0.1]}}

  # Section 3.4 and appendix B
  - title: Rule sets
    trackers:
      - {rules: yarbus, toggle: [inform, expl-conf, impl-conf, negate, deny]}
