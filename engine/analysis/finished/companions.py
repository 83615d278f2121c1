"""The other replication criteria, for each comparison that a hypothesis makes."""

import numpy as np

from ...hypothesis.matrices import Hypothesis
from ...result.companions import CRITERIA, Companion
from ...stats.companions.anova import replication_bayes_factor
from ...stats.companions.comparison import Comparison
from ...stats.companions.criteria import compare
from ...stats.inference.key_parts import KeyParts
from ...stats.inference.t_tests import Observed
from ...studies.evidence import Evidence
from ..compared import comparisons
from ..key_parts import special_test


def companions(
    hypothesis: Hypothesis, key: KeyParts, original: Evidence, new: Evidence, margin: float | None
) -> list[Companion]:
    entries, test = [], special_test(new, key.claim) or Observed.of(new.study).own_interval
    for compared in comparisons(hypothesis, original):
        before = compared.effect(original)
        name = "fisher_z" if compared.kind == "correlation" else "estimate"
        found = compare(before, compared.effect(new), margin, name=name)
        entry = _entry(compared.label, compared.kind, found)
        if entry.vote_significant_same_direction is not None:
            is_d = hypothesis.constraints[compared.constraint].kind == "d"
            sign = np.sign(before.estimate.value)
            own = test(compared.weights * sign, is_d, key.alpha)
            entry.shown_by_study = bool(own.low > compared.offset * sign)
        entries.append(entry)
    if len(original.names) > 2 and all(e.study.design.pools_groups for e in (original, new)):
        first, second = (
            (1 / np.diag(study.design.covariance), study.centre, study.scale, study.design.df)
            for study in (original.study, new.study)
        )
        entries.append(_entry("all groups", "anova", replication_bayes_factor(first, second)))
    return entries


def _entry(text: str, kind: str, found: Comparison) -> Companion:
    entry = Companion.model_validate(
        {"comparison": text, "kind": kind, "met": {}, "undefined": found.undefined} | found.values
    )
    for name, criterion in CRITERIA.items():
        if (value := criterion.value(entry)) is not None:
            entry.met[name] = criterion.passes(value)
    return entry
