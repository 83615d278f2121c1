# One replication per row of a table. All numbers are invented.
title: Eight two-group replications (invented data)
for_each: {file: effects.csv, id: effect}

original:
  groups:
    treated: {n: $n_o, mean: $treated_o, sd: $sd_o}
    control: {n: $n_o, mean: $control_o, sd: $sd_o}

new:
  groups:
    treated: {n: $n_r, mean: $treated_r, sd: $sd_r}
    control: {n: $n_r, mean: $control_r, sd: $sd_r}

h_rf: d(treated, control) > 0.2
