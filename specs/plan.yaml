# A replication that has not been run, which gives a pre-registration. All of it is invented.
title: Music and concentration (invented data)
outcome: Proofreading errors found

original:
  label: An invented original
  groups:
    silence: {n: 45, mean: 18.40, sd: 4.10, label: Silence}
    piano:   {n: 45, mean: 17.60, sd: 4.40, label: Piano music}
    lyrics:  {n: 45, mean: 14.70, sd: 4.20, label: Songs with lyrics}

h_rf:
  claim: Songs with lyrics impair proofreading, compared with both silence and piano music.
  constraints: d(silence, lyrics) > 0.3 & d(piano, lyrics) > 0.3

plan:
  data:
    outcome: errors_found
    group: condition
    where: {headphones: "yes", minutes: {min: 8}}

registration:
  effect: >
    The original found that lyrics interfere with a verbal task while instrumental music barely
    does. Many people study to music, so the effect bears on everyday advice.
  design: >
    Participants proofread the original's text for ten minutes in a lab cubicle. Software assigns
    the condition, and the experimenter does not see it.
  differences:
    stimuli: The songs are replaced by current ones of the same tempo.
    population: Adults from a community panel, where the original tested students.
  exclusions: We exclude people who take off the headphones or stop within eight minutes.
