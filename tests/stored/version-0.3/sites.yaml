# Invented. Stored with version 0.3.0: never edit the files in this folder.
title: A stored study
original: {groups: {a: {n: 40, mean: 5.71, sd: 1.4}, b: {n: 40, mean: 5.02, sd: 1.0}}}
h_rf: a > b
plan: {smallest_effect: {d: 0.2}, sites: {tau: 0.1, count: 6}}
new: {summaries: {file: sites.csv, site: site}}
