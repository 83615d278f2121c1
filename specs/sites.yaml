# One original and six labs, from a table with a row per site and group.
# All numbers are invented.
title: Gratitude and life satisfaction at six sites (invented data)
outcome: Life satisfaction

original:
  groups:
    gratitude: {n: 60, mean: 5.21, sd: 1.02}
    control:   {n: 60, mean: 4.58, sd: 1.05}

new:
  summaries: {file: sites.csv, site: site, group: group, n: n, mean: mean, sd: sd}

h_rf: d(gratitude, control) > 0.3
