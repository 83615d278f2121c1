"""ANCOVA, regression and correlation from a raw file."""

import html
import re
from math import atanh, sqrt

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.datasets import longley, spector

import replicheck
from replicheck import InputError
from support import SHARED_DATA, groups, needs_shared_data


def run(original, table, h_rf, **rules):
    new = {"data": {"file": table, **rules}}
    return replicheck.run({"original": original, "new": new, "h_rf": h_rf}).to_dict()


def estimate(name, value=1.0, se=0.4):
    return {"estimates": {name: {"value": value, "se": se}}, "n": 50}


def column(model, key):
    return [b[key] for b in model["coefficients"].values()]


BACILLI = {
    "A": ([11, 8, 5, 14, 19, 6, 10, 6, 11, 3], [6, 0, 2, 8, 11, 4, 13, 1, 8, 0]),
    "D": ([6, 6, 7, 8, 18, 8, 19, 8, 5, 15], [0, 2, 3, 1, 18, 4, 14, 9, 1, 9]),
    "F": ([16, 13, 11, 9, 21, 16, 12, 12, 7, 12], [13, 10, 18, 5, 23, 12, 5, 16, 1, 20]),
}
LEPROSY = pd.concat(
    pd.DataFrame({"drug": drug, "before": before, "after": after})
    for drug, (before, after) in BACILLI.items()
)
DRUGS = groups(A=(20, 5, 5), D=(20, 6, 5), F=(20, 11, 6))
ANCOVA = {"outcome": "after", "group": "drug", "covariates": "before"}


def test_ancova_matches_snedecor_and_cochrans_leprosy_example():
    # Statistical Methods (1967, p. 422), as in the SAS/STAT manual's GLM example "Analysis of
    # Covariance", whose error mean square is 16.046254 on 26 df. The rest is solved here.
    result = run(DRUGS, LEPROSY, "F > (A, D)", **ANCOVA)
    new = result["new"]
    means = [group["mean"] for group in new["groups"].values()]
    X = np.column_stack([pd.get_dummies(LEPROSY.drug), LEPROSY.before - LEPROSY.before.mean()])
    inverse = np.linalg.inv(X.T @ X)
    b = inverse @ X.T @ LEPROSY.after.to_numpy()
    se = np.sqrt(16.046254 * np.diag(inverse))
    assert means == pytest.approx(b[:3], abs=5e-8)
    errors = new["pooled_sd"] * np.sqrt(np.diag(new["covariance"]))
    assert errors == pytest.approx(se[:3], abs=5e-8)
    assert column(new["model"], "estimate") == pytest.approx(b[3:], abs=5e-10)
    assert (new["model"]["residual_sd"] ** 2, new["df"]) == pytest.approx((16.046254, 26), abs=5e-7)
    f_less_a = np.array([-1, 0, 1, 0])
    p = 2 * stats.t.sf(f_less_a @ b / sqrt(16.046254 * f_less_a @ inverse @ f_less_a), 26)
    assert result["hypotheses"][0]["companions"][0]["replication_p"] == pytest.approx(p)


def test_adjusted_effects_are_in_the_sd_that_the_original_is_in():
    assert run(DRUGS, LEPROSY, "F > A", **ANCOVA)["new"]["pooled_sd"] == pytest.approx(
        sqrt(LEPROSY.groupby("drug").after.var().mean())
    )
    with_errors = {x: {"n": 20, "mean": m, "se": 1} for x, m in zip("ADF", (5, 6, 11), strict=True)}
    found = run({"groups": with_errors}, LEPROSY, "F > A", **ANCOVA)
    assert found["new"]["pooled_sd"] == pytest.approx(4.005778)


def test_least_squares_matches_the_certified_longley_values():
    # NIST's Statistical Reference Datasets. The columns are famously close to collinear.
    data = longley.load_pandas()
    rules = {"outcome": "TOTEMP", "predictors": list(data.exog)}
    new = run(
        {"n": 16, "estimates": {"YEAR": {"value": 2e3, "se": 500}}}, data.data, "YEAR > 0", **rules
    )["new"]
    b = [15.0618722713733, -0.0358191792925910, -2.02022980381683, -1.03322686717359]
    b += [-0.0511041056535807, 1829.15146461355]
    se = [84.9149257747669, 0.0334910077722432, 0.488399681651699, 0.214274163161675]
    se += [0.226073200069370, 455.478499142212]
    assert column(new["model"], "estimate") == pytest.approx(b, rel=1e-9)
    assert column(new["model"], "se") == pytest.approx(se, rel=1e-9)
    assert new["model"]["intercept"]["se"] == pytest.approx(890420.383607373, rel=1e-9)
    assert new["model"]["r_squared"] == pytest.approx(0.995479004577296, rel=1e-12)
    assert (new["groups"]["YEAR"]["se"], new["df"]) == pytest.approx((se[-1], 9))


GRADES = spector.load_pandas().data
LOGISTIC = {"outcome": "GRADE", "event": 1, "predictors": ["GPA", "TUCE", "PSI"]}


def test_logistic_regression_matches_greenes_textbook():
    # Spector and Mazzeo's (1980) data. The coefficients are in statsmodels' "Discrete Choice Models
    # Overview", which follows Econometric Analysis (5th ed., ch. 21). The SEs follow from them.
    result = run(estimate("PSI"), GRADES, "PSI > 0", **LOGISTIC)
    model = result["new"]["model"]
    b = [2.826113, 0.095158, 2.378688, -13.021347]
    assert column(model, "estimate") == pytest.approx(b[:3], abs=5e-7)
    assert model["intercept"]["estimate"] == pytest.approx(b[3], abs=5e-7)
    X = GRADES[LOGISTIC["predictors"]].assign(one=1).to_numpy()
    p = 1 / (1 + np.exp(-X @ b))
    se = np.sqrt(np.diag(np.linalg.inv(X.T * p * (1 - p) @ X)))
    assert column(model, "se") == pytest.approx(se[:3], rel=1e-4)
    assert "few_events" in [note["code"] for note in result["new"]["notes"]]


def test_a_logistic_fit_is_compared_with_an_odds_ratio():
    original = {"estimates": {"PSI": {"value": 3, "ci": [1.5, 6]}}, "n": 90, "scale": "ratio"}
    found = run(original, GRADES, "PSI > 1", **LOGISTIC)["hypotheses"][0]
    assert found["constraints"][0]["new"]["estimate"] == pytest.approx(np.exp(2.379), rel=5e-4)
    assert found["conclusion"] == "replicated"


TWO_RATIOS = {
    "estimates": {"PSI": {"value": 9, "ci": [4.5, 18]}, "GPA": {"value": 2, "ci": [1.25, 3.2]}},
    "estimate_correlations": {"PSI": {"GPA": 0}},
    "n": 90,
    "scale": "ratio",
}


@pytest.mark.parametrize(
    ("original", "claim", "said", "unsaid"),
    [
        # Greene's coefficients are 2.379 for PSI and 2.826 for GPA.
        (estimate("PSI"), "PSI > 0", ["log OR = 2.38", "log odds ratio for “PSI”"], "he odds r"),
        (TWO_RATIOS, "PSI > 1", [", OR = 10.79", "The odds ratio for “PSI”"], "log OR"),
        (TWO_RATIOS, "PSI > GPA", ["log ratio = −0.45"], "Cohen's d"),
    ],
)
def test_a_logistic_effect_is_named_for_the_scale_that_it_is_shown_on(
    original, claim, said, unsaid, tmp_path
):
    new = {"data": {"file": GRADES, **LOGISTIC}, "units": "same"}
    result = replicheck.run({"original": original, "new": new, "h_rf": claim})
    page = result.write(tmp_path / "report.html").read_text(encoding="utf-8")
    text = " ".join(html.unescape(re.sub("<[^>]+>", "", page)).split())
    assert [words for words in said if words not in text] == []
    assert unsaid not in text


@pytest.mark.parametrize(("measure", "design"), [("OR", "ratios"), ("HR", "correlation")])
def test_a_published_ratio_meets_a_logistic_fit_as_a_ratio_only_if_it_is_of_odds(measure, design):
    original = {"statistic": {"test": f"{measure} = 3.0, 95% CI [1.5, 6.0]", "n": 90}}
    assert run(original, GRADES, "PSI > 1", **LOGISTIC)["design"] == design


def survey(n=120):
    rng = np.random.default_rng(5)
    table = pd.DataFrame(rng.normal(size=(n, 3)), columns=["ses", "age", "y"])
    table["resort"], table["lab"] = rng.integers(0, 2, n), rng.choice(["k", "l", "m"], n)
    table["y"] += table.resort * table.ses * 0.6 + (table.lab == "k") * 3
    return table.assign(arm=np.where(table.resort, "a", "b"), region=rng.choice(["n", "s"], n))


SURVEY = survey()


@pytest.mark.parametrize("name", ["resort*ses", "ses:resort", "resort x ses", "Resort_SES"])
def test_a_product_is_found_however_the_original_spells_it(name):
    rules = {"outcome": "y", "predictors": ["resort", "ses", "resort * ses"], "site": "lab"}
    claim = f"{name} > 0" if "*" in name else f"`{name}` > 0"
    result = run(estimate(name), SURVEY, claim, covariates=["age", "region"], **rules)
    fit = smf.ols("y ~ resort * ses + age + region + lab", SURVEY).fit()
    found = result["new"]["groups"][name]
    assert (found["mean"], found["se"]) == pytest.approx(
        (fit.params["resort:ses"], fit.bse["resort:ses"])
    )
    assert len(result["hypotheses"][0]["sites"]) == 3


def test_sites_of_an_ancova_share_their_slopes():
    rules = {"outcome": "y", "group": "arm", "covariates": ["ses", "region"], "site": "lab"}
    result = run(groups(a=(30, 1, 1), b=(30, 0, 1)), SURVEY, "a > b", **rules)
    fit = smf.ols("y ~ 0 + arm:lab + ses + I(1 * (region == 's'))", SURVEY).fit()
    weights = pd.Series(0.0, fit.params.index)
    for lab, share in SURVEY.lab.value_counts(normalize=True).items():
        weights[[f"arm[a]:lab[{lab}]", f"arm[b]:lab[{lab}]"]] = share, -share
    found = result["hypotheses"][0]["constraints"][0]["new"]
    assert [found["low"], found["high"]] == pytest.approx(fit.t_test(weights).conf_int()[0])


def test_slopes_that_differ_between_the_groups_are_a_caveat():
    table = SURVEY.assign(y=SURVEY.y + SURVEY.resort * SURVEY.ses)
    rules = {"outcome": "y", "group": "arm", "covariates": "ses"}
    notes = run(groups(a=(30, 1, 1), b=(30, 0, 1)), table, "a > b", **rules)["hypotheses"][0][
        "notes"
    ]
    assert smf.ols("y ~ arm * ses", table).fit().pvalues.iloc[-1] < 0.01
    assert "slopes_differ" in [note["code"] for note in notes]


R = {"correlation": {"r": 0.4, "n": 50}}


def test_a_correlation_is_that_of_the_complete_rows():
    table = SURVEY.assign(ses=SURVEY.ses.mask(SURVEY.age > 1))
    found = run(R, table, "r > 0", correlate=["y", "ses"], confirmed="lab")["new"]["groups"]["r"]
    complete = table.dropna()
    expected = stats.pearsonr(complete.y, complete.ses)
    assert (found["n"], found["r"]) == pytest.approx((len(complete), expected.statistic))
    assert found["r_ci95"] == pytest.approx(expected.confidence_interval())


def test_differences_between_sites_stay_out_of_a_correlation():
    table = SURVEY.assign(age=SURVEY.age + (SURVEY.lab == "k") * 3)
    found = run(R, table, "r > 0", correlate=["y", "age"], site="lab")["new"]["groups"]["r"]
    z, n = np.array([(atanh(x.y.corr(x.age)), len(x)) for _, x in table.groupby("lab")]).T
    assert found["mean"] == pytest.approx(np.average(z, weights=n - 3))
    assert found["r"] < 0.3 < table.y.corr(table.age)


@needs_shared_data
def test_a_real_scale_correlated_with_an_item():
    answers = ["Definitely not true", "Probably not true", "Unsure", "Probably true"]
    reverse = [f"Q62_{i}" for i in (7, 12, 13, 16, 18, 22, 23)]
    rules = {
        "recode": {"Q62_1..Q62_30": dict(zip([*answers, "Definitely true"], "12345", strict=True))},
        "where": {"Finished": "true", "Status": {"not": "Survey Preview"}},
        "scores": {"belief": {"mean": "Q62_1..Q62_30", "reverse": reverse, "range": [1, 5]}},
        "correlate": ["belief", "Q52_1"],
    }
    found = run(R, SHARED_DATA / "qualtrics_vanprooijen_scale.csv", "r > 0", **rules)
    # The data's README, from pandas.
    assert found["new"]["groups"]["r"]["r"] == pytest.approx(0.167825, abs=5e-7)


ODD = SURVEY.assign(
    twice=2 * SURVEY.ses + 1,
    same=7,
    high=SURVEY.ses > 0,
    # Nobody outside a resort has it, which is quasi-complete separation.
    some=(SURVEY.resort == 1) & (SURVEY.age > 0),
    one=SURVEY.index == 0,
)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"predictors": ["ses", "twice"]}, "'twice' follows exactly"),
        ({"predictors": ["ses", "same"]}, "'same' is the same for everyone"),
        ({"predictors": ["ses", "y"]}, "nothing of the outcome unexplained"),
        ({"predictors": ["ses", "arm"]}, "with 'recode'"),
        ({"predictors": ["ses", "age"], "where": {"age": {"min": 2}}}, "cannot be fitted to"),
        ({"predictors": ["age", "resort"]}, "'ses' has no predictor of its own"),
        ({"predictors": ["ses", "ses*"]}, "cannot read the predictor"),
        ({"predictors": "ses", "group": "arm"}, "'predictors' and 'group' exclude"),
        ({"predictors": "ses", "outcome": "high", "event": "true"}, "separate the events"),
        ({"predictors": ["ses", "resort"], "outcome": "some", "event": "true"}, "separate the ev"),
        ({"predictors": "ses", "outcome": "one", "event": "true"}, "has 1 case, too few"),
        ({"covariates": "ses", "group": "arm", "event": 1}, "counts cannot be adjusted"),
        ({"correlate": ["ses", "twice"], "outcome": None}, "follows exactly from the other"),
        ({"correlate": ["ses", "same"], "outcome": None}, "the same for everyone"),
        ({"correlate": "ses", "outcome": None}, "two different columns"),
    ],
)
def test_a_model_that_cannot_be_fitted_is_refused_with_its_cause(rules, message):
    with pytest.raises(InputError, match=message):
        run(estimate("ses"), ODD, "ses > 0", **({"outcome": "y"} | rules))


def test_one_mean_is_not_taken_for_a_correlation():
    with pytest.raises(InputError, match="under 'correlate'"):
        run(R, SURVEY, "r > 0", outcome="y")


def test_a_covariate_that_gives_the_group_away_is_refused():
    rules = {"outcome": "y", "group": "arm", "covariates": "resort"}
    with pytest.raises(InputError, match=r"'resort' follows exactly .* the groups"):
        run(groups(a=(30, 1, 1), b=(30, 0, 1)), SURVEY, "a > b", **rules)
