# Invented. Stored with version 0.3.0: never edit the files in this folder.
title: A stored study
outcomes:
  mood:
    original: {statistic: {test: 't(58) = 2.9', design: between}}
    data: {outcome: gain, cluster: school}
    h_rf: a > b
  helping:
    original: {groups: {a: {n: 60, events: 42}, b: {n: 60, events: 22}}}
    data: {outcome: helped, event: "yes", cluster: none}
    h_rf: a > b
controls:
  felt: {data: {outcome: felt, cluster: school}, claim: a > b}
correction: bonferroni
sides: 1
plan:
  n: 120
  data: {group: arm, compute: {gain: after - before}}
new: {data: {file: whole.csv}}
