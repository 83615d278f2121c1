"""What a table, figure or sentence takes of a result that has more than it has room for."""

from collections.abc import Callable, Sequence
from typing import Any

from ...result.companions import Companion
from ...result.hypotheses import HypothesisResult
from ...result.replication import ReplicationResult
from ...result.sites import Heterogeneity
from ...result.whole import Numbered
from .labels import labelled
from .words import group

_MOST_PLOTTED, _MOST_IN_A_SENTENCE, _MOST_BESIDE_A_SITE = 14, 4, 3
# One for each comparison that gets a column of criteria.
_LETTERS = "ABCDEFGHIJKL"
# A longer heading would leave no room for the numbers.
_LONGEST_HEADING = 32


class CriteriaTable:
    """The other replication criteria of an outcome, with a column for each comparison."""

    def __init__(self, result: ReplicationResult) -> None:
        # Hypotheses often share a comparison, which is then shown once.
        distinct: dict[str, Companion] = {}
        for entry in result.hypotheses:
            for companion in entry.companions:
                distinct.setdefault(companion.comparison, companion)
        compared = [c for c in distinct.values() if c.kind != "anova"]
        listed = compared[: len(_LETTERS)]
        names = [labelled(c.comparison, result) for c in listed]
        is_lettered = len(names) > 1 and max(map(len, names)) > _LONGEST_HEADING
        self.legend = dict(zip(_LETTERS, names, strict=False)) if is_lettered else {}
        self.columns = list(zip(self.legend or names, listed, strict=True))
        self.count, self.omits_some = len(compared), len(listed) < len(compared)
        self.has_two_groups = has_two_groups(listed)
        # Equivalence without a margin is not shown at all.
        reasons = (
            why for c in listed for name, why in c.undefined.items() if name != "equivalence"
        )
        self.why_undefined = list(dict.fromkeys(reasons))
        self.of_all_groups = [
            c for c in distinct.values() if c.kind == "anova" and c.log_bf_replication is not None
        ]


def has_two_groups(companions: Sequence[Companion]) -> bool:
    return any(companion.is_of_two_groups for companion in companions)


class Plotted:
    """The constraints by number: all or, if that is too many, the violated ones first."""

    def __init__(self, entry: HypothesisResult) -> None:
        numbered = list(enumerate(entry.constraints, 1))
        self.omits_some = len(numbered) > _MOST_PLOTTED
        if self.omits_some:
            numbered.sort(key=lambda item: (item[1].new or item[1].original).holds)
        self.constraints = dict(numbered[:_MOST_PLOTTED])
        self.has_inequality = any(c.sign for c in self.constraints.values())


class Forecast:
    """The hypotheses that have a p_rep."""

    def __init__(self, hypotheses: Sequence[Numbered]) -> None:
        self.hypotheses = [one for one in hypotheses if one.entry.p_rep.constraints]
        self.rows = sum(len(one.entry.p_rep.constraints) for one in self.hypotheses)
        self.lacks_a_joint_value = any(one.entry.p_rep.joint is None for one in self.hypotheses)


class Described:
    """The new study's groups as a paragraph describes them. Estimates and statistics have none."""

    def __init__(self, result: ReplicationResult) -> None:
        self.result = result.as_given
        self.study, kind = self.result.new or self.result.original, self.result.kind
        groups = self.study.groups
        self.names = list(groups) if kind.has_groups and self.study.has_raw_units else []
        ranked = sorted(self.names, key=lambda name: groups[name].mean)
        # Of many groups, only the lowest and the highest are given.
        self.ends = (ranked[0], ranked[-1]) if len(ranked) > _MOST_IN_A_SENTENCE else None


class SiteColumns:
    """The groups of a comparison whose own statistics fit beside its effect at each site."""

    def __init__(self, entry: Heterogeneity, result: ReplicationResult) -> None:
        assert result.new
        self.study = study = result.new.as_read
        weights = result.new.given.weights if result.new.given else entry.weights
        names = [name for name, weight in weights.items() if weight]
        first = next(iter(study.groups.values()))
        self.are_counts = first.proportion is not None
        has_groups = not study.is_of_effects and (self.are_counts or first.sd is not None)
        self.labels = {
            name: study.groups[name].label or group(name, result)
            for name in names
            if has_groups and len(names) <= _MOST_BESIDE_A_SITE
        }
        # In their place.
        self.has_n = study.knows_n and any(site.n for site in entry.sites.values())


FILTERS: dict[str, Callable[..., Any]] = {
    "criteria_table": CriteriaTable,
    "described": Described,
    "forecast": Forecast,
    "has_two_groups": has_two_groups,
    "plotted": Plotted,
    "site_columns": SiteColumns,
}
