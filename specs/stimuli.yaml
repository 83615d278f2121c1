# The words are a sample, just as the people are. All numbers are invented.
title: Word frequency and lexical decisions (invented data)
outcome: Response time in ms

original:
  groups:
    rare:   {n: 24, mean: 668, sd: 66}
    common: {n: 24, mean: 621, sd: 62}
  within: {correlation: 0.9}

new:
  data:
    file: stimuli.csv
    outcome: rt
    participant: subject
    within: frequency
    stimulus: word            # a mixed model, so that the conclusion is about words in general

h_rf:
  claim: Rare words take longer to recognise than common ones.
  constraints: rare > common
