# The second example of Zondervan-Zwijnenburg, van de Schoot and Hoijtink (their Table 5):
# a 2 x 2 design, given as its four cells, with two separate hypotheses.
title: Anchor precision and the amount of adjustment
outcome: Mean estimate (z-score)

original:
  label: Janiszewski & Uy (2008)
  groups:
    lp: {n: 14, mean: -0.76, sd: 0.17, label: "Low motivation, precise anchor"}
    lr: {n: 15, mean: -0.23, sd: 0.48, label: "Low motivation, rounded anchor"}
    hp: {n: 15, mean: -0.04, sd: 0.28, label: "High motivation, precise anchor"}
    hr: {n: 15, mean: 0.98, sd: 0.41, label: "High motivation, rounded anchor"}

new:
  label: Chandler (2015)
  groups:
    lp: {n: 30, mean: -0.35, sd: 0.23}
    lr: {n: 30, mean: -0.18, sd: 0.37}
    hp: {n: 30, mean: 0.20, sd: 0.34}
    hr: {n: 30, mean: 0.35, sd: 0.44}

h_rf:
  main effects:
    claim: People adjust less from a precise anchor than from a rounded one.
    constraints: lr > lp & hr > hp
  interaction:
    claim: The effect of anchor precision is larger when the motivation to adjust is high.
    constraints:
      - lr > lp
      - hr > hp
      - (lr - lp) < (hr - hp)
