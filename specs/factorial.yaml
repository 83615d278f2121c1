# A 2 x 2 design whose new study is a file of raw data. All numbers are invented.
title: Sleep, caffeine and recall (invented data)
outcome: Words recalled

original:
  total_n: 120                # split evenly; the report says so
  groups:
    rested_no:    {mean: 14.10, se: 0.44}
    rested_yes:   {mean: 14.30, se: 0.46}
    deprived_no:  {mean: 10.20, se: 0.43}
    deprived_yes: {mean: 13.10, se: 0.47}

new:
  data:
    file: factorial.csv
    outcome: recall
    group: [sleep, caffeine]  # cells are named level_level
    where: {attention: passed}

h_rf:
  claim: Caffeine helps recall more after a night without sleep.
  constraints: deprived_yes - deprived_no > rested_yes - rested_no
h_a: reversed
