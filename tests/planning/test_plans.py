"""Whole plans: their sizes, their stated chances, and what their documents say."""

import json
from math import atanh, ceil, inf, sqrt

import numpy as np
import pytest
from scipy import stats

import replicheck
from replicheck.stats.inference.effects import Batch, Observed
from replicheck.stats.inference.key_parts import Standards, key_parts
from replicheck.stats.inference.rule import apply_rule
from replicheck.stats.model import Design, Study
from replicheck.stats.solvers.projection import f_bar
from support import groups, reference

TWO = groups(a=(30, 5.6, 1), b=(30, 5, 1))
THREE = groups(a=(40, 5.7, 1), b=(40, 5, 1), c=(40, 5.1, 1))


def welchs_power(difference, n1, n2, sd1=1, sd2=1):
    first, second = sd1**2 / n1, sd2**2 / n2
    df = (first + second) ** 2 / (first**2 / (n1 - 1) + second**2 / (n2 - 1))
    return stats.nct.sf(stats.t.ppf(0.975, df), df, difference / sqrt(first + second))


def planned(original=TWO, h_rf="a > b", **spec):
    return replicheck.run({"original": original, "h_rf": h_rf, **spec}).to_dict()


def text_of(result, tmp_path):
    path = replicheck.Result(result).write(tmp_path / "plan.md")
    return " ".join(path.read_text("utf-8").split())


def codes(result):
    return [note["code"] for note in result["hypotheses"][0]["notes"]]


@pytest.mark.parametrize("case", reference("sizes")["cases"], ids=lambda case: case["id"])
def test_reference_sizes(case):
    (entry,) = replicheck.run(case["spec"]).to_dict()["hypotheses"]
    # The reference for several key parts is itself simulated, to about 1%.
    tolerance = 0.02 if len(entry["constraints"]) > 1 else 0
    for basis, n in case["n"].items():
        assert min(entry["sizes"][basis]["n"].values()) == pytest.approx(n, rel=tolerance), basis


@pytest.mark.parametrize(
    ("plan", "n", "basis"),
    [
        # The sizes are those of tests/reference/sizes.json.
        ({}, 79, "three_quarters"),
        ({"basis": "half"}, 176, "half"),
        ({"basis": "Three quarters"}, 79, "three_quarters"),
        ({"basis": "half", "n": 100}, 100, None),
        ({"basis": "smallest_effect", "smallest_effect": 0.3}, 176, "smallest_effect"),
        ({"max_n": 50}, 45, "original"),
        ({"basis": "check"}, None, "check"),
        ({"max_n": 20}, None, None),
    ],
)
def test_the_planned_size(plan, n, basis):
    found = planned(plan=plan)["plan"]
    assert (found["n"], found["basis"]) == (n and {"a": n, "b": n}, basis)


def test_the_default_is_the_checks_size_where_that_is_larger():
    result = planned(groups(a=(30, 1.2, 1), b=(30, 0, 1)), "d(a, b) > 0.2")
    sizes = result["hypotheses"][0]["sizes"]
    assert sizes["check"]["n"]["a"] > sizes["three_quarters"]["n"]["a"]
    assert (result["plan"]["basis"], result["plan"]["n"]) == ("check", sizes["check"]["n"])


def test_a_reversed_alternative_does_not_shrink_the_study():
    result = planned(groups(a=(15, 6.76, 1), b=(15, 5, 1)), h_a="reversed")
    assert result["plan"]["n"]["a"] == 11 > result["hypotheses"][0]["sizes"]["check"]["n"]["a"]


def test_a_plan_takes_each_groups_own_sd_unless_variances_are_pooled():
    original, plan = groups(a=(20, 6.5, 3), b=(60, 5, 1)), {"basis": "original"}
    n = planned(original, plan=plan)["plan"]["n"]["a"]
    assert welchs_power(1.5, n - 1, n - 1, 3, 1) < 0.8 <= welchs_power(1.5, n, n, 3, 1)
    n, sd = planned(original, plan=plan, variances="pooled")["plan"]["n"]["a"], sqrt(230 / 78)
    assert welchs_power(1.5, n - 1, n - 1, sd, sd) < 0.8 <= welchs_power(1.5, n, n, sd, sd)


def test_allocation_and_attrition():
    plan = planned(plan={"allocation": {"a": 1, "b": 2}, "attrition": 0.15})["plan"]

    def power(n):
        return welchs_power(0.45, n, 2 * n)

    n = plan["n"]["a"]
    assert power(n - 1) < 0.8 <= power(n)
    assert plan["recruit"] == {"a": ceil(n / 0.85), "b": ceil(2 * n / 0.85)}


@pytest.mark.parametrize(
    ("original", "claim", "typed", "n"),
    [
        ({"correlation": {"r": -0.4, "n": 50}}, "r < 0", 0.2, lambda z: 3 + (z / atanh(0.2)) ** 2),
        (
            {"estimates": {"b": {"value": 12, "se": 4}}, "n": 50},
            "b > 0",
            5,
            lambda z: 50 * (4 * z / 5) ** 2,
        ),
    ],
)
def test_the_smallest_effect_is_in_the_readers_units(original, claim, typed, n):
    result = planned(original, claim, plan={"basis": "smallest_effect", "smallest_effect": typed})
    assert list(result["plan"]["n"].values()) == [ceil(n(stats.norm.ppf([0.975, 0.8]).sum()))]
    assumed = result["hypotheses"][0]["assumed_effects"]["smallest_effect"]
    assert abs(assumed["value"]) == pytest.approx(typed)


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ({"basis": "halve"}, "Did you mean 'half'"),
        ({"basis": "smallest_effect"}, "needs the smallest effect"),
        ({"attrition": 15}, "15% is 0.15"),
        ({"smallest_effect": 1.2}, "between -1 and 1"),
    ],
)
def test_a_bad_plan_is_refused_with_its_cause(plan, message):
    with pytest.raises(replicheck.InputError, match=message):
        planned({"correlation": {"r": 0.4, "n": 50}}, "r > 0", plan=plan)


@pytest.mark.parametrize(("original", "claim"), [(TWO, "a > b"), (THREE, "d(a, b) > 0.2 & a > c")])
def test_raw_studies_at_the_planned_size_have_the_stated_chances(original, claim):
    result = planned(original, claim, plan={"basis": "three_quarters"})
    (entry,), names, studies = result["hypotheses"], result["groups"], 1500
    before = Study.of_groups(*zip(*(g.values() for g in original["groups"].values()), strict=True))
    key = key_parts(
        replicheck.parse_hypothesis(claim, names).rows, Observed.of(before), Standards(0.05)
    )
    n, rng = result["plan"]["n"]["a"], np.random.default_rng(1)
    for case in entry["outlook"]:
        scores = rng.normal(
            case["share"] * before.centre[:, None, None], 1, (len(names), studies, n)
        )
        batch = Batch(
            Design.of_groups([n] * len(names)), scores.mean(axis=2), scores.std(axis=2, ddof=1)
        )
        rejects = batch.violates(key.claim).any(axis=0)
        for i in np.flatnonzero(rejects):
            new = Study(batch.centres[:, i], batch.design, batch.sds[:, i])
            rejects[i] = f_bar(key.claim, new) > entry["critical_value"]
        found = apply_rule(key, batch, rejects).shares()
        for conclusion, chance in case["chances"].items():
            # A count that a binomial gives less than once in 10,000 times fails.
            test = stats.binomtest(
                round(found[conclusion] * studies), studies, min(max(chance, 1e-4), 1 - 1e-4)
            )
            assert test.pvalue > 1e-4, (case["share"], conclusion)


@pytest.mark.parametrize(("claim", "sign"), [("a > b", 1), ("b < a", -1), ("0.1 < a - b", 1)])
def test_a_report_gives_the_conclusion_that_the_plan_promised(claim, sign):
    original = groups(a=(30, 2, 2), b=(30, 0, 2))
    bands = planned(original, claim, plan={"n": 300})["hypotheses"][0]["bands"]
    assert bands[0]["low"] is None is bands[-1]["high"]
    for band in bands:
        low, high = (band[end]["value"] if band[end] else inf for end in ("low", "high"))
        value = {low: high - 0.01, high: low + 0.01}.get(inf, (low + high) / 2)
        new = groups(a=(300, sign * value, 2), b=(300, 0, 2))
        assert (
            replicheck.prior_predictive_check(original, new, claim).conclusion == band["conclusion"]
        )


def test_a_report_gives_the_power_of_its_real_sample(tmp_path):
    result = planned(new=groups(a=(50, 5.1, 1.3), b=(70, 5, 1.1)))
    power = welchs_power(0.3, 50, 70)
    assert result["hypotheses"][0]["powers"]["half"] == pytest.approx(power)
    assert f"*d* = 0.30 | {power:.2f}".replace("| 0.", "| .") in text_of(result, tmp_path)


def test_the_document_opens_with_one_size_and_holds_no_yaml(tmp_path):
    text = text_of(planned(registration={"date": "2031-05-06", "stopping": "At dusk."}), tmp_path)
    opening = text[: text.index("Fingerprint")]
    for part in ("Collect 79 per group", "*d* = 0.45, where the original found *d* = 0.60", "2031"):
        assert part in opening
    assert "At dusk." in text
    assert not any(word in text for word in ("h_rf", "h_a:", "max_n", "add nothing"))


def test_several_hypotheses_state_the_sample_once(tmp_path):
    result = planned(THREE, {"one": "a > b", "two": "a > c"})
    assert result["plan"]["n"] == result["hypotheses"][1]["sizes"]["three_quarters"]["n"]
    text = text_of(result, tmp_path)
    assert text.count("Collect ") == text.count("Multiple testing") == 1


@pytest.mark.parametrize(
    ("original", "claim", "plan", "code"),
    [
        (TWO, "a > b", {"n": 30}, "showing_underpowered"),
        (groups(a=(9, 0.5, 1), b=(9, 0, 1)), "a > b", {}, "original_showed_nothing"),
        (THREE, "a > c > b", {}, "may_break_by_chance"),
        (THREE, "b = c", {}, "equalities_need_margin"),
    ],
)
def test_a_plan_warns_of_its_weakness(original, claim, plan, code, tmp_path):
    result = planned(original, claim, plan=plan)
    assert codes(result)[0] == code
    assert code not in codes(planned())
    assert result["hypotheses"][0]["notes"][0]["text"][:40] in text_of(result, tmp_path)


def test_an_equality_is_named_as_what_limits_the_check(tmp_path):
    result = planned(groups(a=(10**5, 0.5, 1), b=(10**5, 0, 1), c=(10**5, 0, 1)), "a > b = c")
    assert result["hypotheses"][0]["plan"]["limit"] == "hypothesis"
    text = text_of(result, tmp_path)
    assert "equality causes this" in text
    assert "too imprecise" not in text


def test_the_terminal_gives_the_size_the_empty_headings_and_the_yaml(command, tmp_path):
    spec = {"original": TWO, "h_rf": "a > b", "registration": {"effect": "Why."}}
    (tmp_path / "s.yaml").write_text(json.dumps(spec))
    out = command("run", "s.yaml", "--format", "json").out
    assert "Collect 79 per group" in out
    assert "h_a: reversed" in out
    assert "'stopping', 'missing_data', 'question', 'theory' and 'date'" in out
    assert "'effect'" not in out


@pytest.mark.parametrize(
    ("options", "original", "claim"),
    [
        (["--d", 0.6, "--n", 30], TWO, "a > b"),
        (["--d", -0.5, "--n", 24, "--paired"], groups(a=(24, -0.5, 1)), "a < 0"),
        (["--r", 0.41, "--n", 85], {"correlation": {"r": 0.41, "n": 85}}, "r > 0"),
    ],
)
def test_the_command_and_the_function_give_one_table(command, options, original, claim):
    found = replicheck.sample_size(original, claim, attrition=0.1)
    assert command("size", *options, "--attrition", 0.1).out.strip() == found.table
    printed = json.loads(command("size", *options, "--json").out)
    assert printed["sizes"].keys() == found.sizes.keys()
    assert list(printed["planned_n"].values()) == list(found.planned_n.values())


@pytest.mark.parametrize(
    "options",
    [["--n", 30], ["--d", 0, "--n", 30], ["--r", 2, "--n", 30], ["--d", 1, "--r", 0.3, "--n", 9]],
)
def test_the_command_refuses_what_is_no_effect(command, options):
    ran = command("size", *options)
    assert (ran.status, ran.out) == (1, "")


def test_a_share_of_a_margin_is_not_called_a_share_of_the_effect(tmp_path):
    text = text_of(planned(groups(a=(100, 0.9, 1), b=(100, 0, 1)), "d(a, b) > 0.3"), tmp_path)
    assert "three quarters of the margin that it had in the original (*d* = 0.75," in text


def test_repeated_measures_need_the_size_of_their_difference_score():
    # With a correlation of .5 the difference has SD 1, as in the reference case one_group.
    original = groups(a=(24, 0.5, 1), b=(24, 0, 1)) | {"within": {"correlation": 0.5}}
    sizes = planned(original)["hypotheses"][0]["sizes"]
    (expected,) = (case["n"] for case in reference("sizes")["cases"] if case["id"] == "one_group")
    assert {basis: sizes[basis]["n"]["a"] for basis in expected} == expected


def test_counts_need_the_size_for_cohens_h():
    original = {"groups": {"a": {"n": 60, "events": 36}, "b": {"n": 60, "events": 20}}}
    result = planned(original, plan={"basis": "smallest_effect", "smallest_effect": 0.3})
    # Each arcsine has variance 1/(n + ½).
    assert result["plan"]["n"]["a"] == ceil(
        2 * (stats.norm.ppf([0.975, 0.8]).sum() / 0.3) ** 2 - 0.5
    )


def test_the_command_names_the_option_at_fault(command):
    assert command("size", "--d", 0.5, "--n", 30, "--power", 80).err.startswith("--power: 80")


def test_equalities_with_a_margin_get_the_size_that_shows_them(tmp_path):
    result = planned(groups(a=(30, 5.05, 1), b=(30, 5, 1)), "a = b", equivalence_margin=0.3)
    n = result["plan"]["n"]["a"]

    def power(n):
        # With no difference t is central, and both tests pass when |t| < margin/SE − t(1 − α).
        df = 2 * n - 2
        return 2 * stats.t.cdf(0.3 * (n / 2) ** 0.5 - stats.t.isf(0.05, df), df) - 1

    assert result["plan"]["basis"] == "equivalence"
    # The search is simulated, to about one participant.
    assert power(n - 2) < 0.8 < power(n + 1)
    assert "the power to show them within ±0.3 SD is .80" in text_of(result, tmp_path)
    small = planned(THREE, "b = c", equivalence_margin=0.3, plan={"n": 100})
    # The same closed form, with 297 df.
    assert small["hypotheses"][0]["powers"]["equivalence"] == pytest.approx(0.3622, abs=0.005)
    assert codes(small)[0] == "showing_underpowered"


def test_a_range_is_not_promised_conclusions_that_it_cannot_get(tmp_path):
    text = text_of(planned(groups(a=(80, 0.1, 1), b=(80, 0, 1)), "|a - b| < 0.6"), tmp_path)
    for phrase in ("Partly replicated", "with a smaller effect", "tend to shrink"):
        assert phrase not in text


def test_several_hypotheses_share_one_table_and_one_account_of_the_check(tmp_path):
    claims = {"one": "a > b", "two": "a > c", "same": "b = c"}
    text = text_of(planned(THREE, claims, equivalence_margin=0.5), tmp_path)
    assert "α/" not in text[: text.index("Appendix")]
    for phrase in ("| Analysis plan |", "The check asks whether", "if every equality is shown"):
        assert text.count(phrase) == 1
    appendix = text[text.index("Appendix") :]
    for phrase in (
        "| Basis |",
        "It rejects when",
        "the rule comes to",
        "| 100% |",
        "Killeen, 2005",
    ):
        assert appendix.count(phrase) == 1
    assert "| **237** (.80) |" in appendix
    assert appendix.count("| H3 (same) |") >= 3


@pytest.mark.parametrize(("basis", "d"), [("half", 0.25), ("original", 0.5)])
def test_a_chosen_size_states_its_power_on_the_chosen_basis(basis, d, tmp_path):
    original = groups(a=(50, 0.5, 1), b=(50, 0, 1))
    result = replicheck.run(
        {"original": original, "h_rf": "a > b", "plan": {"n": 64, "basis": basis}}
    )
    power = stats.nct.sf(stats.t.isf(0.025, 126), 126, d * 32**0.5)
    text = " ".join(result.write(tmp_path / "r.md").read_text("utf-8").split())
    assert f"The power to show the effect is {f'{power:.2f}'[1:]}, by" in text
    codes = [note["code"] for note in result.to_dict()["hypotheses"][0]["notes"]]
    assert ("showing_underpowered" in codes) == (power < 0.8)
