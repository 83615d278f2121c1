# A replicheck spec for {{ file|yaml }}.
# 1. Put in the original study's numbers. These are invented.
# 2. Confirm the guesses under `new`, and remove the first # sign from each of its lines.
# 3. Run: replicate run <this file>
title: My replication

original:
  label: Original study (invented numbers)
  groups:
{% for name in names %}
    {{ name|yaml }}: {n: 40, mean: {{ loop.revindex }}.00, sd: 1.00}
{% endfor %}
{% if guess.within %}
  within: {correlation: 0.5}  # the same people met each condition; how their scores correlate
{% endif %}

# The original's claim. Others: a > b, a > (b, c), d(a, b) > 0.2.
h_rf: {{ "same order" if names|length > 1 else "all > 0" }}

# new:
#   {{ "summaries" if guess.summaries else "effects" if guess.has_effects else "data" }}:
#     file: {{ file|yaml }}
{% if guess.sheet %}
#     sheet: {{ guess.sheet|yaml }}
{% endif %}
{% if guess.site %}
#     site: {{ guess.site|yaml }}
{% endif %}
{% if row_per_group %}
{% for key, column in row_per_group.items() %}
#     {{ key }}: {{ column|yaml }}
{% endfor %}
#     group: {{ guess.groups[0].name|yaml if guess.groups else "<the column of groups>" }}
{% elif guess.summaries %}
#     groups:
{% for name, columns in guess.summaries.items() %}
#       {{ name|yaml }}: {{ columns|yaml }}
{% endfor %}
{% elif guess.has_effects %}
#     estimate: yi
#     variance: vi
#     kind: <d, r, fisher_z, ratio, log_ratio or estimate>
{% else %}
{% if guess.where %}
#     where: {{ guess.where|yaml }}  # leaves out previews and unfinished responses
{% endif %}
{% for scale in guess.scales if scale.answers %}
{% if loop.first %}
#     recode:  # put each answer's number in place of its ?
{% endif %}
#       {{ scale.span|yaml }}:
{% for answer in scale.answers %}
#         {{ answer|yaml }}: "?"
{% endfor %}
{% endfor %}
{% for scale in guess.scales %}
{% if loop.first %}
#     scores:  # for reversed items, add reverse: [columns] and range: [lowest, highest]
{% endif %}
#       scale{{ loop.index }}: {mean: {{ scale.span|yaml }}}
{% endfor %}
#     outcome: {{ outcomes[0]|yaml if outcomes else "<the column to analyse>" }}
{% if other_outcomes %}
#       # or one of {{ other_outcomes|yaml }}
{% endif %}
{% if guess.groups %}
#     {{ "within" if guess.within else "group" }}: {{ guess.groups[0].name|yaml }}
#       # its levels are {{ guess.groups[0].levels|list|yaml }}
{% endif %}
{% if other_groups %}
#       # or one of {{ other_groups|yaml }}
{% endif %}
{% if guess.participant %}
#     participant: {{ guess.participant|yaml }}  # each has several rows, which are averaged
{% endif %}
{% endif %}
