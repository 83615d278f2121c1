# Published summaries, as distributed with the R package esci.
title: Organic food and moral judgement
outcome: Harshness of moral judgement

original:
  label: Eskine
  groups:
    organic: {n: 21, mean: 5.58, sd: 0.59, label: Organic food}
    control: {n: 21, mean: 5.08, sd: 0.62, label: Control food}
    comfort: {n: 21, mean: 4.89, sd: 0.57, label: Comfort food}

new:
  groups:
    organic: {n: 36, mean: 5.7917, sd: 0.6665}
    control: {n: 32, mean: 5.5988, sd: 0.9515}
    comfort: {n: 38, mean: 5.5497, sd: 0.8695}

h_rf:
  claim: People who have seen organic food make harsher moral judgements.
  constraints: organic > (control, comfort)
