# The example of the R package ANOVAreplication: a claim about the size of an effect.
# Remove `new` to plan this replication instead.
title: The rejection of moral rebels
outcome: Attraction to the other participant

original:
  label: Monin et al.
  groups:
    obedient: {n: 19, mean: 1.88, sd: 1.38, label: Obedient}
    affirmed: {n: 19, mean: 2.54, sd: 1.95, label: "Rebel, self-affirmed"}
    rebel:    {n: 29, mean: 0.02, sd: 2.38, label: Rebel}

new:
  label: Holubar
  groups:
    obedient: {n: 20, mean: 0.98, sd: 1.20}
    affirmed: {n: 27, mean: 0.02, sd: 1.88}
    rebel:    {n: 28, mean: 0.27, sd: 1.72}

h_rf:
  claim: >
    A rebel is liked much less than an obedient other, and is liked more after self-affirmation.
  constraints: d(obedient, rebel) > 0.8 & d(affirmed, rebel) > 0
