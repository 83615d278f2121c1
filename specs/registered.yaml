# A Registered Report with two outcomes and a manipulation check. All of it is invented.
# Without its last section, `new`, it gives the pre-registration.
title: Gratitude letters, mood and helping (invented data)

outcomes:
  mood:
    outcome: Positive mood
    original:
      label: An invented original
      groups:
        letter: {n: 60, mean: 5.12, sd: 1.05, label: Gratitude letter}
        diary:  {n: 60, mean: 4.46, sd: 1.12, label: Daily diary}
    data: {outcome: mood}
    h_rf:
      claim: Writing a gratitude letter lifts mood more than writing a diary does.
      constraints: letter > diary
  helping:
    outcome: Helping
    original:
      label: An invented original
      groups:
        letter: {n: 60, events: 42, label: Gratitude letter}
        diary:  {n: 60, events: 22, label: Daily diary}
    data: {outcome: helped, event: "yes"}
    h_rf:
      claim: People who have written a gratitude letter help a stranger more often.
      constraints: letter > diary
controls:
  felt_gratitude:
    data: {outcome: gratitude}
    claim: letter > diary
    expect: {d: 0.8}
correction: bonferroni

plan:
  data: {group: condition, where: {attention: passed}}

registration:
  effect: >
    The original found that ten minutes of writing a letter of thanks lifted mood and made people
    more helpful. The exercise is now common in schools and clinics.
  question:
    mood: Does expressing gratitude improve mood?
    helping: Does expressing gratitude make people more helpful?
    felt_gratitude: Does the letter induce gratitude?
  theory:
    mood: That gratitude causes well-being, and does not merely accompany it.
    helping: That gratitude spreads to people other than the benefactor.
  design: >
    Software assigns adults to write a letter or a diary entry, and the experimenter does not see
    which. They rate their gratitude and mood from 1 to 7, and are then asked for unpaid help.
  differences: The study is run online, where the original used a laboratory.
  exclusions: We exclude people who fail the attention check.
  stopping: We recruit until both groups have the planned size after exclusions.
  missing_data: Whoever skips a measure is left out of that measure's analysis only.
  date: 4 January 2027

new:
  data: {file: registered.csv}
