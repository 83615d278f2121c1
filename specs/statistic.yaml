# An original known only from its t test. All numbers are invented.
title: Handwritten notes and test scores (invented data)

original:
  statistic:
    test: t(116) = 3.10       # or 'F(1, 116) = 9.61' with higher, or d = 0.57
    n: {hand: 59, laptop: 59}

new:
  groups:
    hand:   {n: 180, mean: 71.42, sd: 11.80}
    laptop: {n: 176, mean: 69.35, sd: 12.30}

h_rf: d(hand, laptop) > 0.3
equivalence_margin: 0.3
