# Invented. Stored with format 1: never edit the files in this folder.
format: 1
title: A stored study
original:
  groups:
    a: {n: 40, mean: 5.60, sd: 1.10}
    b: {n: 38, mean: 4.70, sd: 1.20}
    c: {n: 41, mean: 4.62, sd: 1.15}
h_rf:
  size: d(a, b) > 0.2 & a > c
  pattern:
    constraints: a > b = c & a > c
    h_a: reversed
equivalence_margin: 0.4
plan:
  n: 60
  data: {outcome: score, group: arm, where: {age: {min: 18}}, missing: [-99]}
registration:
  exclusions: Minors.
alpha: 0.025
new:
  groups:
    a: {n: 61, mean: 5.02, sd: 1.12}
    b: {n: 60, mean: 5.10, sd: 1.05}
    c: {n: 63, mean: 4.91, sd: 1.21}
