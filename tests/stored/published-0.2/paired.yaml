original: {statistic: {test: 'F(1, 39) = 12', n: 40}}
h_rf: a > b
plan: {n: 90}
