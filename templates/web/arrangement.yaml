# What the form needs to know beyond the spec's models. A field that is not named here still gets a
# control, under "More options". Fields stand in the order in which they are named.
#
# Of any field:
#   main       it is shown before it has a value, as required fields always are
#   plain      it has no label; half: it takes half a line
#   syntax     examples of what to type, each with its meaning
#   several    with several outcomes it is asked of each (own), or only then at all (shared)
#   after      it is shown once this key beside it has a value
#   prompt     what is said while it is needed and blank
# Of a text:
#   picks      where its choices come from (see pickers.js); open: others can be typed too
#   none       the words of the choice `none`, which says that there is no such column
#   long, code, placeholder, blank
# Of a list or a map:
#   item, name the arrangement of its parts; add: the words on its button
#   size       a list's fixed length; rows: a map's rows at the start
#   seeded     what to make its first rows from; sparse: a row with only a name is left out
#   parts      each row is an outcome or a control
#   table      the usual sets of columns; pastes: cells can be pasted into it
# Of a field with several shapes:
#   text, list, map, section   the arrangement of that option
#   fixed      further options that stand for one value; order; start: the one shown at first
#   leaves_out the options that are not offered
#   question   the options are cards under this question; leads: they are the main control
# Of a model:
#   shorthand  the key whose value can stand for the whole section
#   rules      it says how to read a file; inherits: as the new study it takes plan.data's keys
#   units      it holds one number, and its keys are that number's units
#   more       the words on its fold

steps:
  - {title: Original study, keys: [original, outcomes]}
  - {title: The original's claim, keys: [h_rf]}
  - {title: New study, keys: [new]}
  - {title: The plan, keys: [plan]}
  - {title: The test, keys: [h_a, alpha, target_power, controls], rest: true}
  - {title: In your words, keys: [title, authors, outcome, registration]}

shared:
  - &group {title: Group, picks: group, open: true}
  - &column {title: Column, picks: column}
  - &columns {item: {picks: column, open: true}, add: Add a column}
  - &per_group {name: *group, seeded: group, item: {placeholder: ""}, add: Add a group}
  - &partners
    name: {<<: *group, title: With, placeholder: With}
    item: {title: Value, placeholder: Value}
    add: Add a pair
  - &pairs {name: {<<: *group, title: Estimate}, item: *partners}
  - &levels {item: {picks: level, placeholder: One value}, add: Add a value}
  - &where
    name: *column
    add: Add a rule
    item:
      title: Keep
      list: {<<: *levels, title: is one of, prompt: Say which values to keep.}
      section: {title: "is not, lies within, or has a reason", prompt: Say which values to leave out.}
  - &alternative
    leads: true
    fixed:
      - {title: "No effect: the groups do not differ", value: equal}
      - {title: The original's pattern is reversed, value: reversed}
    list:
      title: Some means are equal
      prompt: Say which means are equal.
      item: {code: true, placeholder: a = b}
    section: {title: Values that I give, prompt: Give the values.}
  - &smallest
    order: [section]
    section: {title: With its unit}
    text: {title: In the studies' own unit}
  - &prose
    list: {title: Paragraphs, item: {long: true}, add: Add a paragraph}
    map: {title: Under headings, name: {title: Heading}, item: {long: true}, add: Add a heading}
  - &file
    file: {file: true, plain: true, prompt: Choose a data file.}
    sheet: {picks: sheet}
  - &grouped
    group:
      main: true
      help: If each person met one condition, the column that says which.
      item: {picks: groups, blank: "None: one group"}
      add: Cross with another
  - &kept
    where: {<<: *where, main: true, rows: 0}
    site:
      main: true
      title: Lab or site column
      help: If several labs collected the data, the column that says which.
      picks: groups
      blank: "None: one lab"
    moderator: {item: {picks: column, blank: None}, add: Add a column, after: site}
    across_sites: &across
      after: site
      blank: Labs like these, from five labs on
      title: What should the conclusion be about?
      help: ""
      words: {random: Labs like these (random effects), fixed: These labs only (fixed effects)}
    where_any: {item: *where, add: Add another set}
    rename:
      name: {title: Value, picks: group level}
      item: {<<: *group, placeholder: Its group}
      seeded: group level
      sparse: true
  - &within
    within:
      main: true
      help: If the same people met several conditions, the column that says which.
      item: {picks: groups, blank: None}
      add: Cross with another
  - &outcome
    outcome:
      main: true
      several: own
      text:
        title: One column
        picks: numbers
        prompt: Choose the column with the outcome.
      map:
        title: Weighted columns
        prompt: Choose the columns, and give each a weight.
        name: {title: Column, picks: numbers}
        item: {title: Weight, placeholder: Weight}
        rows: 2
  # Of merged mappings, the last one stands first.
  - &rules
    <<: [*kept, *within, *grouped, *outcome]
    missing:
      list: {title: In every column, add: Add a code}
      map: {title: Column by column, name: *column, item: {add: Add a code}, add: Add a column}
    recode:
      name: {title: Columns, picks: column, open: true, placeholder: "A column, or Q1..Q9"}
      add: Recode other columns
      item:
        name: {title: Answer, picks: answer, open: true, placeholder: Answer}
        item: {title: Value, placeholder: Missing}
        seeded: answer
        prompt: Give each answer its number. One that is left blank counts as missing.
        add: Add an answer
    scores: {name: {title: Score, placeholder: Its name}, add: Add a score}
    compute:
      name: {title: New column, placeholder: Its name}
      item: {title: Formula, long: true, code: true, placeholder: "-1000 / rt"}
      add: Add a formula
      syntax:
        - [log(rt), "arithmetic, with log, exp, sqrt, abs, min, max and round"]
        - [response = answer, "1 if it holds, else 0; also !=, <, >, and, or, not"]
        - ["if(age < 18, 0, 1)", one value or another]
        - ["left(image, 1)", "part of a text; also right, part and contains"]
        - [z(score), "standardised; also centre"]
        - [person_mean(correct), "over a person's rows; also person_sd and person_count"]
        - ["`Q 1` + 1", a name with a space]
    participant: {<<: *columns, help: "It says whose each row is, if people have several."}
    stimulus:
      after: participant
      help: If the words, faces or items are a sample of many that could have been used.
      picks: column
      blank: Not given
      none: "None: conclude about these stimuli only"
    cluster:
      title: Class, team or couple column
      help: If people took part in groups whose members may be alike.
      picks: column
      none: "None: treat people as independent"
    conditions: {name: {<<: *group, title: Condition}, item: *column, rows: 2, seeded: group}
    weight: {picks: numbers, open: true}
    event: {picks: outcome level, item: {picks: outcome level}}
    covariates: *columns
    categories: *columns
    predictors: *columns
    correlate: {item: {picks: numbers}, size: 2}

models:
  Spec:
    # The page is for one replication.
    leaves_out: [for_each]
    fields:
      original: &original
        main: true
        several: own
        plain: true
        question: What do you have?
        prompt: Say what you have.
        order: &ways [statistic, groups, data, correlation, estimates, summaries, effects]
        leaves_out: [effects]
        start: null
      new:
        main: true
        plain: true
        question: What do you have?
        order: *ways
        fixed:
          - {title: Not run yet, help: You get the sample size and a pre-registration.}
      outcomes:
        title: Outcomes
        parts: true
        name: {title: Outcome, placeholder: "Its name, such as mood"}
        add: Add another outcome
      h_rf: &claim
        main: true
        several: own
        section: {title: One claim}
        map: {title: Several claims, name: {title: Claim, placeholder: Its name}, add: Add a claim}
      plan: {main: true, plain: true, study: new}
      h_a: {<<: *alternative, main: true}
      alpha: {main: true, half: true}
      target_power: {main: true, half: true}
      controls:
        main: true
        title: Manipulation checks
        help: Also floors and ceilings. If one fails, no claim is called “not replicated”.
        parts: true
        rows: 0
        name: {title: Check, placeholder: "Its name, such as felt grateful"}
        add: Add a check
      correction:
        several: shared
        words: {none: No correction, bonferroni: Bonferroni}
      sides: {title: One- or two-sided, help: "", words: {"2": Two-sided, "1": One-sided}}
      variances:
        title: Test of separate groups
        help: ""
        words: {separate: "Welch's, with each group's SD", pooled: "Student's, with a pooled SD"}
      title: {main: true, placeholder: Untitled replication}
      authors: {main: true, add: Add an author}
      outcome: {main: true, several: own}
      registration: {main: true, plain: true}
  OutcomeSpec:
    more: More about this outcome
    fields:
      original: {<<: *original, question: "What do you have of the original?"}
      h_rf: *claim
      smallest_effect: *smallest
      data: &own_rules {main: true, plain: true, study: new}
      new: &own_results {question: "What do you have of the new study?", order: *ways, start: null}
      h_a: {<<: *alternative, start: null}
  ControlSpec:
    more: More about this check
    fields:
      data: *own_rules
      claim:
        builder: true
        prompt: Say what it has to show.
        item: {long: true, code: true, placeholder: treatment > control}
        add: Type another comparison
      expect: {main: true, plain: true}
      new: *own_results
  SmallestEffect:
    units: true
  Expected:
    fields:
      d: {help: "Optional. It gives the plan this test's power."}
  Described:
    shorthand: constraints
    fields:
      constraints:
        plain: true
        builder: true
        prompt: State the claim, or build it by picking groups.
        item: {long: true, code: true, placeholder: treatment > control}
        add: Type another comparison
        syntax:
          - [a > b > c, an order of the means]
          - ["a > (b, c)", a is above both]
          - ["d(a, b) > 0.5", Cohen's d of at least 0.5]
          - [a - b > c - d, an interaction]
          - [a > 50, above a number]
          - ["`no task` < b", a name with a space]
          - [same order, as in the original]
      claim: {main: true, long: true}
      h_a: {<<: *alternative, start: null}
  TypedAlternative:
    fields:
      means:
        main: true
        order: [map]
        map: {<<: *per_group, title: One for each group}
        list: {title: As equalities, item: {code: true}}
  Registration:
    more: Add text for the pre-registration
    fields:
      effect: *prose
      question: *prose
      theory: *prose
      design: *prose
      differences: *prose
      exclusions: *prose
      links: *prose
      limitations: *prose
  PlanSpec:
    more: Register rules for the data, and more
    fields:
      n:
        main: true
        text: {title: The same for all, placeholder: Worked out for you}
        map: {<<: *per_group, title: One for each group}
      basis:
        blank: Three quarters, or the check if it needs more
        words: {original: Original effect, three_quarters: Three quarters, half: Half,
          safeguard: Safeguard, predictive: Predictive, smallest_effect: Smallest effect,
          equivalence: Equivalence, telescopes: Small telescopes, check: Prior predictive check}
      data: {}
      smallest_effect: *smallest
      sites: {title: Several labs}
      cluster: {title: "Classes, teams or couples"}
      stimulus: {title: A sample of stimuli}
      allocation: *per_group
  SitesPlan:
    fields:
      tau: {title: How much the effect varies between labs (τ)}
      count: {main: true, title: Number of labs}
      n: {main: true, title: Size per group in each lab}

  # Every way to give a study.
  Form:
    fields:
      label: {main: true, placeholder: Authors (year)}
      range: {size: 2}
      units:
        title: Is it in the original's units?
        help: ""
        words: {same: "Yes", different: "No"}
  TypedGroups:
    fields:
      groups:
        prompt: Enter the groups.
        name: {title: Group}
        add: Add a group
        rows: 2
        seeded: group
        pastes: true
        table:
          - {title: a mean and SD, columns: [n, mean, sd, label]}
          - {title: a mean and SE, columns: [n, mean, se, label]}
          - {title: a mean and 95% CI, columns: [n, mean, ci, label]}
          - {title: a count of events, columns: [n, events, label]}
          - {title: a proportion, columns: [n, proportion, label]}
          - {title: a correlation, columns: [n, r, label]}
  Within:
    fields:
      correlation:
        text: {title: The same for all}
        map:
          title: One for each pair
          name: {<<: *group, title: Condition}
          item: *partners
      conditions: {add: Add a condition}
  Group:
    fields:
      ci: {size: 2}
  PublishedTest:
    shorthand: test
    fields:
      test:
        main: true
        long: true
        placeholder: t(58) = 2.41, p = .019
        prompt: Paste or type the result.
      n:
        main: true
        text: {title: In all, placeholder: If the paper says}
        map: {<<: *per_group, title: In each group, rows: 2}
      direction: {words: {same: The original's way, opposite: The opposite way}}
      design:
        title: Did the same people meet both conditions?
        help: ""
        words:
          between: "No: separate groups"
          adjusted: "No: separate groups, and the test has covariates"
          paired: "Yes: a paired test"
          mixed: "Yes, in a mixed design or a model of trials"
          one sample: There was one condition, tested against a number
      higher: {picks: group, open: true}
  Correlated:
    fields:
      r: {half: true}
      n: {half: true}
  Estimates:
    fields:
      estimates:
        prompt: Enter the estimates.
        name: {title: Name}
        add: Add an estimate
        seeded: group
        table:
          - {title: a value and SE, columns: [value, se, label]}
          - {title: a value and 95% CI, columns: [value, ci, label]}
          - {title: "a value, SE and scale of its own", columns: [value, se, scale, label]}
          - {title: "a value, 95% CI and scale of its own", columns: [value, ci, scale, label]}
      scale:
        title: Are these odds ratios?
        help: ""
        words: {ratio: "Yes, or risk or hazard ratios", linear: "No"}
      n: {main: true}
      estimate_correlations: *pairs
      covariance: *pairs
  Estimated:
    fields:
      scale: {title: "Ratio?", words: {ratio: "Yes", linear: "No"}}
      ci: {size: 2}

  # Files.
  RawData:
    rules: true
    inherits: true
    more: More steps and options
    fields: {<<: [*rules, *file]}
  DataRules:
    rules: true
    more: More steps and options
    fields: *rules
  SummaryTable:
    rules: true
    fields:
      <<: [*kept, *grouped, *file]
      n: {main: true, picks: numbers, blank: The column called n}
      mean: {main: true, picks: numbers, blank: The column called mean}
      sd: {main: true, picks: numbers, blank: The column called sd}
      groups: {name: *group, seeded: group, add: Add a group}
  EffectTable:
    rules: true
    fields:
      <<: *file
      estimate: {picks: numbers, prompt: Choose the column of effects.}
      kind:
        prompt: Say what kind of effect it is.
        help: ""
        words: {d: Cohen's d or Hedges' g, r: A correlation, fisher_z: Fisher's z,
          ratio: "An odds, risk or hazard ratio", log_ratio: The log of a ratio,
          estimate: Another estimate}
      variance: {main: true, picks: numbers, prompt: "Choose the variances, or else the SEs."}
      se: {main: true, picks: numbers}
      n: {main: true, picks: numbers}
      site: {main: true, title: Column of labs or studies, picks: column}
      moderator: {item: {picks: column}, add: Add a column}
      across_sites: *across
      higher: {picks: group, open: true}
      where: {<<: *where, main: true, rows: 0}
      where_any: {item: *where, add: Add another set}
  GroupColumns:
    fields:
      n: {picks: numbers}
      mean: {picks: numbers}
      sd: {picks: numbers}
  Condition:
    fields:
      not: {<<: *levels, main: true}
      min: {main: true, half: true}
      max: {main: true, half: true}
      reason: {main: true, help: "", title: "Reason, for the report", placeholder: failed the check}
      is: *levels
      per: {item: {picks: groups}}
      removes: {words: {participant: The whole person, row: Only the row}}
  Score:
    fields:
      mean: &items
        main: true
        item: {picks: numbers, open: true, placeholder: "A column, or Q1..Q9"}
        add: Add items
      sum: {<<: *items, main: false}
      reverse: *items
      range: {main: true, size: 2}
