# A correlation, which hypotheses call r. All numbers are invented.
title: Reading and empathy (invented data)

original:
  correlation: {r: 0.41, n: 85}
new:
  correlation: {r: 0.08, n: 320}

h_rf: r > 0.2
