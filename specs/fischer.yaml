# The first example of Zondervan-Zwijnenburg, van de Schoot and Hoijtink (their Table 4).
# The original gave only its total of 85 participants, hence 28 per group.
title: Self-regulation and selective exposure
outcome: Confirmatory information processing

original:
  label: Fischer, Greitemeyer & Frey (2008)
  groups:
    low:  {n: 28, mean: 0.36, sd: 1.08, label: Low self-regulation}
    high: {n: 28, mean: -0.19, sd: 0.53, label: High self-regulation}
    ego:  {n: 28, mean: -0.18, sd: 0.81, label: Ego-threatened}

new:
  label: Galliani (2015)
  groups:
    low:  {n: 48, mean: -0.07, sd: 0.45}
    high: {n: 47, mean: -0.05, sd: 0.47}
    ego:  {n: 45, mean: 0.13, sd: 0.64}

h_rf:
  claim: >
    People whose self-regulation is depleted prefer confirming information more than people who
    are not depleted or whose ego is threatened.
  constraints: low > (high, ego)

h_a: equal
alpha: 0.05
target_power: 0.80
