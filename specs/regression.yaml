# Any estimates with a covariance: regression, logistic regression or SEM. Both studies must
# use the same units. All numbers are invented.
title: Predictors of well-being (invented data)

original:
  n: 210
  scale: linear
  estimates:
    support: {value: 0.420, se: 0.065, label: Social support}
    income:  {value: 0.180, se: 0.062, label: Income}
  estimate_correlations: {support: {income: -0.25}}

new:
  n: 540
  scale: linear
  estimates:
    support: {value: 0.215, se: 0.041}
    income:  {value: 0.240, se: 0.040}
  estimate_correlations: {support: {income: -0.21}}

h_rf: support > income > 0
