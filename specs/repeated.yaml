# Repeated measures: contrast weights turn each participant's columns into one score.
# All numbers are invented.
title: The cost of incongruent trials (invented data)
outcome: Incongruent minus congruent (ms)

original:
  groups:
    cost: {n: 24, mean: 55.0, ci: [36.0, 74.0]}

new:
  data:
    file: repeated.csv
    outcome: {incongruent: 1, congruent: -1}

h_rf: cost > 30
h_a: {means: {cost: 0}}
