"""What `verify` does not check: every field of a result that no finding covers.

The table only gives such fields their words. One that it lacks is listed by its name.
"""

from collections.abc import Iterable, Iterator

from pydantic import BaseModel

from ..result.part import Part
from ..result.replication import ReplicationResult
from .findings import Chapter

_WITHHELD = "sites of two per group, whose means and SDs are withheld, and their part in the totals"
# By the class that has the field. A field stands for all that it holds.
WORDS: dict[str, dict[str, str]] = {
    _WITHHELD: {},
    "the inputs: the studies' own numbers, their files and the settings": {
        "ReplicationResult": "format generator version alpha target_power seed equivalence_margin "
        "variances sides has_covariates has_mixed_model control_failed design groups "
        "uncorrected_alpha",
        "WholeResult": "format generator version alpha correction",
        "ControlResult": "test design expected_d",
        "ControlPart": "kind weights bound",
        "StudyResult": "form covariance source sites sites_left_out site_designs places "
        "combined correlations model shapes df",
        "Descriptives": "n mean sd events proportion effective_n df",
        "HypothesisResult": "smallest_effect",
        "AlternativeResult": "kind text means sd r",
        "StudyPlan": "sampling chosen asked_basis locked attrition smallest_effect",
    },
    "how a published result was read, and how studies of different kinds became r": {
        "StudyResult": "published given stands_for own_test",
    },
    "the fit of the mixed model, whose estimates and their precision are taken as stored": {
        "StudyResult": "mixed of_participants df_terms",
    },
    "titles, labels and the claim in words": {
        "ReplicationResult": "title authors outcome",
        "WholeResult": "title",
        "ControlResult": "outcome labels",
        "ControlPart": "text",
        "StudyResult": "label",
        "GroupResult": "label",
        "HypothesisResult": "name claim",
        "ConstraintResult": "label",
        "ComparisonResult": "label constraints bounds",
        "Significance": "null opposite",
    },
    "the statistics that are given for the paper": {
        "Significance": "statistic df p_value one_sided_p exact_p equivalence_p significant",
        "ControlTest": "statistic df p_value in_sds size shown",
        "Shortfall": "size statistic df p_value",
    },
    "the effects and conclusions of an earlier version, whose tests differ from the present ones": {
        "CheckResult": "conclusion",
        "ConstraintResult": "key_part only_direction shown direction_shown smaller",
        "Grounds": "line key_parts original_showed claims_an_effect overall_shown "
        "whole_claim_shown opposed random_effects no_fair_test",
        "ComparisonResult": "weights in_sds original new",
        "Measured": "estimate low high interval_includes_bound",
        "GroupResult": "ci95",
    },
    "whether the hypothesis as displayed is the one tested": {
        "HypothesisResult": "h_rf",
        "ConstraintResult": "text",
    },
    "the caveats and notes, and whether any is missing": {
        "StudyResult": "notes",
        "HypothesisResult": "notes",
        "SiteResult": "error",
        "UntestedSite": "error",
    },
    "simulation errors, which values are only bounds, and the histogram": {
        "CheckResult": "p_value_se p_value_is_bound alpha0_se alpha0_is_bound critical_value_se "
        "power_se set_aside",
        "SiteResult": "p_holm_is_bound",
        "HypothesisResult": "draws predictive",
    },
    "p_rep, sensitivity and companion methods": {
        "HypothesisResult": "p_rep sensitivity companions",
    },
    "of several sites: the moderators, p_orig, and the sample's own intervals": {
        "Heterogeneity": "comparison kind direction as_size null is_odds_ratio "
        "original all_sites undefined "
        "p_orig moderators random_estimate random_se random_ci95 random_p prediction_interval "
        "tau2 tau allowed_tau i2_percent q_statistic q_p weights",
        "SiteEffect": "estimate variance ci95 n",
        "GroupResult": "ci95 proportion_ci95 se r r_ci95 ratio ratio_ci95",
    },
    "the differences and odds ratios of counts": {"ReplicationResult": "counted_pairs"},
    "sample sizes, the power to show the claim, the outlook and remedies": {
        "HypothesisResult": "n",
        "StudyPlan": "sites n basis recruit",
        "PowerAnalysis": "powers assumed_effects sizes key_part_count power_curves outlook bands "
        "thresholds power_by_tau small_telescopes detectable_effect exact_power",
        "ControlResult": "power passed",
        "SearchResult": "n power smallest_n largest_n peak_n peak_power ceiling ceiling_n limit "
        "max_n curve smallest_reversal remedies",
        "Grounds": "deciding",
    },
    "the registration, the lock and the registered analysis": {
        "ReplicationResult": "registration",
        "ControlResult": "data_rules",
    },
}
_ONLY_IF_GIVEN = ("mixed", "of_participants", "df_terms")
_BY_FIELD = {
    (owner, name): words
    for words, owners in WORDS.items()
    for owner, names in owners.items()
    for name in names.split()
}


def words_for(owner: type[BaseModel], name: str) -> str | None:
    keys = ((cls.__name__, name) for cls in owner.__mro__)
    return next((_BY_FIELD[key] for key in keys if key in _BY_FIELD), None)


def not_checked(result: BaseModel, chapters: Iterable[Chapter]) -> list[str]:
    covered = {x for chapter in chapters for finding in chapter.findings for x in finding.covers}
    uncovered = dict.fromkeys(_uncovered(result, "", covered))
    bare = [name for name in uncovered if name not in WORDS]
    described = [words for words in WORDS if words in uncovered]
    return [*described, f"these fields: {', '.join(bare)}"] if bare else described


def _uncovered(part: BaseModel, path: str, covered: set[tuple[int, str]]) -> Iterator[str]:
    if isinstance(part, ReplicationResult) and part.new and part.new.withheld_sites:
        yield _WITHHELD
        tested = (site for hypothesis in part.hypotheses for site in hypothesis.tested_sites)
        withheld = (site for site in tested if site.site in part.new.withheld_sites)
        covered = covered | {(id(site), name) for site in withheld for name, _ in site}
    for name, value in part:
        if (id(part), name) in covered:
            continue
        if value is None and name in _ONLY_IF_GIVEN:
            continue
        if words := words_for(type(part), name):
            yield words
        elif inner := _parts_in(value):
            for one in inner:
                yield from _uncovered(one, f"{path}{name}.", covered)
        elif value is not None and value != []:
            yield path + name


def _parts_in(value: object) -> list[Part]:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [part for item in items for part in _parts_in(item)]
    return [value] if isinstance(value, Part) else []
