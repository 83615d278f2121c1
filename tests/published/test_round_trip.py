"""Raw data, tested with SciPy or statsmodels and printed as a paper would, conclude as they do."""

from math import exp, sqrt

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import replicheck

# Sizes and true effects, in SDs, of an original and of new studies that end in different ways.
ORIGINAL = (80, 0.8)
NEW = {"same": (150, 0.8), "smaller": (2000, 0.2), "reversed": (150, -0.4), "too small": (8, 0.4)}


def sample(n, effect):
    """n people in each of two arms."""
    rng = np.random.default_rng(n)
    x = np.repeat([1, 0], n)
    y = effect * x + rng.normal(size=2 * n)
    return pd.DataFrame(
        {
            "arm": np.where(x, "a", "b"),
            "x": x,
            "y": y,
            "yes": (1.6 * effect * (x - 0.5) + rng.logistic(size=2 * n) > 0).astype(int),
            "before": y - effect / 2 + rng.normal(size=2 * n),
            "mood": np.tile(["up", "down"], n),
            "gain": y * np.tile([1, -1], n),
        }
    ).assign(cell=lambda rows: rows.arm + "_" + rows.mood)


def arms(rows):
    return rows.y[rows.x == 1], rows.y[rows.x == 0]


def per_group(rows):
    return {"a": len(rows) // 2, "b": len(rows) // 2}


def student(rows):
    found = stats.ttest_ind(*arms(rows))
    text = f"t({found.df:.0f}) = {found.statistic:.2f}, p = {found.pvalue:.3f}"
    return {"test": text, "n": per_group(rows)}, found.statistic


def welch(rows):
    found = stats.ttest_ind(*arms(rows), equal_var=False)
    text = f"t = {found.statistic:.4f}, df = {found.df:.2f}, p-value = {found.pvalue:.4g}"
    return {"test": text}, found.statistic


def hedges(rows):
    t = stats.ttest_ind(*arms(rows)).statistic
    g = t * sqrt(4 / len(rows)) * (1 - 3 / (4 * len(rows) - 9))
    return {"test": f"Hedges' g = {g:.3f}", "n": len(rows)}, t


def exact_p(rows):
    found = stats.ttest_ind(*arms(rows))
    return {"test": f"p = {found.pvalue:.3g}", "n": len(rows)}, found.statistic


def eta_squared(rows):
    fit = smf.ols("y ~ x", rows).fit()
    return {"test": f"η² = {fit.rsquared:.4f}", "n": len(rows), "df": 1}, fit.tvalues["x"]


def paired(rows):
    found = stats.ttest_rel(rows.y, rows.before)
    return {"test": f"t({found.df}) = {found.statistic:.2f}", "design": "paired"}, found.statistic


def interaction(rows):
    fit = smf.ols("gain ~ x * mood", rows).fit()
    t = fit.tvalues["x:mood[T.up]"]
    eta = t**2 / (t**2 + fit.df_resid)
    return {"test": f"F(1, {fit.df_resid:,.0f}) = {t**2:.2f}, ηp² = {eta:.2f}"}, t


def pearson(rows):
    found = stats.pearsonr(rows.x, rows.y)
    text = f"r({len(rows) - 2}) = {found.statistic:.3f}, p = {found.pvalue:.3f}"
    return {"test": text}, found.statistic


def slope(rows):
    fit = smf.ols("y ~ x", rows).fit()
    b, se, t = fit.params["x"], fit.bse["x"], fit.tvalues["x"]
    text = f"b = {b:.2f}, SE = {se:.2f}, t({fit.df_resid:.0f}) = {t:.2f}"
    return {"test": text, "n": len(rows)}, t


def odds_ratio(rows):
    fit = smf.logit("yes ~ x", rows).fit(disp=0)
    low, high = np.exp(fit.conf_int().loc["x"])
    text = f"OR = {exp(fit.params['x']):.3f}, 95% CI [{low:.3f}, {high:.3f}]"
    return {"test": text, "n": len(rows)}, fit.params["x"]


def chi_squared(rows):
    found = stats.chi2_contingency(pd.crosstab(rows.x, rows.yes), correction=False)
    text = f"χ²(1, N = {len(rows):,}) = {found.statistic:.2f}, p = {found.pvalue:.3f}"
    return {"test": text}, np.corrcoef(rows.x, rows.yes)[0, 1]


MEANS = {"outcome": "y", "group": "arm"}, "a > b"
# How each statistic's raw data are analysed, and whether that is the very same model.
RAW = {
    student: (*MEANS, True),
    hedges: (*MEANS, True),
    welch: (*MEANS, False),
    exact_p: (*MEANS, False),
    eta_squared: (*MEANS, False),
    paired: ({"conditions": {"after": "y", "before": "before"}}, "after > before", True),
    interaction: ({"outcome": "gain", "group": "cell"}, "a_up - b_up > a_down - b_down", False),
    pearson: ({"correlate": ["x", "y"]}, "r > 0", True),
    slope: ({"outcome": "y", "predictors": ["x"]}, "x > 0", False),
    odds_ratio: ({"outcome": "yes", "event": 1, "predictors": ["x"]}, "x > 0", True),
    chi_squared: ({"outcome": "yes", "event": 1, "group": "arm"}, "a > b", False),
}
UNSIGNED = (exact_p, eta_squared, interaction, chi_squared)


@pytest.mark.parametrize("printer", RAW, ids=lambda printer: printer.__name__)
def test_a_printed_statistic_gives_the_conclusion_of_its_raw_data(printer):
    rules, claim, same_model = RAW[printer]
    before, conclusions = sample(*ORIGINAL), set()
    for after in (sample(*new) for new in NEW.values()):
        raw = ({"data": {"file": rows, **rules}} for rows in (before, after))
        expected = replicheck.prior_predictive_check(*raw, claim)
        (original, _), (new, sign) = printer(before), printer(after)
        if printer in UNSIGNED:
            new["direction"] = "same" if sign > 0 else "opposite"
        found = replicheck.prior_predictive_check(
            {"statistic": original}, {"statistic": new}, "same order"
        )
        assert found.conclusion == expected.conclusion
        assert not [note for note in found.notes if note["code"].endswith("_misfit")]
        if same_model:
            # As z, which the last printed digits of the two results move by a few hundredths.
            assert stats.norm.isf(found.p_value / 2) == pytest.approx(
                stats.norm.isf(expected.p_value / 2), abs=0.03
            )
        conclusions.add(found.conclusion)
    assert len(conclusions) >= 3


@pytest.mark.parametrize("printer", RAW, ids=lambda printer: printer.__name__)
def test_a_printed_original_meets_the_raw_data_of_its_replication(printer):
    rules, claim, _ = RAW[printer]
    before = sample(*ORIGINAL)
    for name in ("same", "reversed"):
        new = {"data": {"file": sample(*NEW[name]), **rules}}
        expected = replicheck.prior_predictive_check(
            {"data": {"file": before, **rules}}, new, claim
        )
        in_its_terms = "x > 1" if printer is odds_ratio else claim
        design = {"design": "between"} if printer in UNSIGNED else {}
        found = replicheck.prior_predictive_check(
            {"statistic": printer(before)[0] | design}, new, in_its_terms
        )
        assert found.conclusion == expected.conclusion
