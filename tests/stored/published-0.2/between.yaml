original: {statistic: 't(58) = -2.9'}
h_rf: a > b
plan: {smallest_effect: 0.2}
