"""Reading a result's text. The expected values are those in the text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from replicheck import InputError
from replicheck.published.convert import convert
from replicheck.published.printed import read, tabled
from replicheck.published.sample import Given
from replicheck.published.understood import understood


def seen(text):
    printed = read(text)
    return [str(term) for term in printed.terms], printed.df, printed.n


@pytest.mark.parametrize(
    ("terms", "df", "n", "spellings"),
    [
        (
            ["F = 4.2"],
            (1, 58),
            None,
            "F(1, 58) = 4.2|F1,58 = 4.2|F[1, 58] = 4.2|F (1;58)=4.2|f(1,58) = 4.2|F₁,₅₈ = 4.2|"
            "F_{1,58} = 4.2|(𝐹(1, 58) ¼ 4.2).|*F*(1, 58) = 4.2**|F 1, 58 = 4·2|F1(1, 58) = 4.2|"
            "F = 4.2, df = 1, 58|F = 4.2, num df = 1, denom df = 58|"
            "F-statistic: 4.2 on 1 and 58 DF|F(1/58) = 4.2|$F_{1,58} = 4.2$|Flinear(1, 58) = 4.2",
        ),
        (["F = 4.2"], (1, 202), None, "F(1,202) = 4.2"),
        (["F = 1204.5"], (1, 1202), None, "F(1, 1,202) = 1,204.5|F(1,1202) = 1204.5"),
        (["t = 3.05"], (1202,), None, "t(1,202) = 3.05|t(1\u2009202) = 3.05"),
        (["t = 3.05", "p < .01"], (41,), None, "t (41)= 3.05 ; p<.01|t41 = 3.05 P ≤ 0.01"),
        (
            ["t = 3.05", "p = .004"],
            (41,),
            None,
            "t = 3.05, df = 41, Sig. (2-tailed) = .004|t(41 df) = 3.05 and p =. 004|"
            "t = 3.05 with 41 df, p (two-tailed) = .004|t.ratio = 3.05, df = 41, p.value = .004|"
            "paired-samples t(41) = 3.05, p = .004|tWelch(41) = 3.05, Pr(>t) = .004",
        ),
        (
            ["t = −2.31", "p = .02"],
            (58,),
            None,
            "t = -2.31, df = 58, p-value = 0.02|t(58)\xa0=\u202f−2.31,\u200bp = .02|"
            "t(58) = – 2.31, p = 2e-2|t(df = 58) = ‐2.31 (p = 2 × 10⁻²)|"
            "t(1, 58) = —2.31,\np = .02, two-tailed|Welch’s t(58) = －2.31, p = 2 x 10^-2",
        ),
        (
            ["χ² = 5.10"],
            (1,),
            1204,
            "χ²(1, N = 1,204) = 5.10|X2(1, n=1204) = 5.10|chi2(1) = 5.10, N = 1 204|"
            "χ 2 (1, 1204) = 5.10|X-squared = 5.10, df = 1, N = 1204|χ²₁ = 5.10 (N = 1204)|"
            "Wald χ^2(df = 1, N = 1204) = 5.10|Chi-square (1, N = 1204) = 5.10",
        ),
        (
            ["F = 7.86", "ηp² = .07"],
            (1, 97),
            None,
            "F(1, 97) = 7.86, ηp² = .07|F(1, 97) = 7.86, η²ₚ = 0.07|F(1,97)=7.86, η p 2 = .07|"
            "F(1, 97) = 7.86, partial eta squared = .07|F(1, 97) = 7.86, ns, η_p^2 = .07",
        ),
        (["r = −.41"], (83,), None, "r(83) = -.41|Pearson's r (83) = −0.41"),
        (["R² = .09"], (), None, "R² = .09|R2 = .09|r2 = .09|R2change = .09"),
        (["f² = 0.15"], (), None, "f² = 0.15|Cohen's f^2 = .15|f2 = .15"),
    ],
)
def test_spellings_read_alike(terms, df, n, spellings):
    for text in spellings.split("|"):
        assert seen(text) == (terms, df, n), text


@pytest.mark.parametrize(
    ("text", "ends", "level"),
    [
        ("Cohen's d = 0.38, 95% CI [0.1, 0.7]", (0.1, 0.7), 95),
        ("OR 2.41 (95% CI 1.20–4.84)", (1.2, 4.84), 95),
        ("odds ratio, 2.41; 99% confidence interval, 1.20 to 4.84", (1.2, 4.84), 99),
        ("HR = 2.41 (1.20 - 4.84)", (1.2, 4.84), None),
        ("b = −0.3, t(50) = −3.0, p = .004, CI95% = [−0.5, −0.1]", (-0.5, -0.1), 95),
        ("b = -0.3, 90%CI: -0.5--0.1", (-0.5, -0.1), 90),
        ("β = -.2 [-.5;.1]", (-0.5, 0.1), None),
        ("Exp(B) = 2.41, 95% confidence interval (CI) from 1.20 to 4.84", (1.2, 4.84), 95),
        ("b = .3, LLCI = .1, ULCI = .5", (0.1, 0.5), None),
        ("b = .3, 90% BCa CI [LL = .1, UL = .5]", (0.1, 0.5), 90),
        ("b = 20, CI 10 to 30", (10, 30), None),
    ],
)
def test_an_interval_goes_with_its_estimate(text, ends, level):
    interval = read(text).terms[0].interval
    assert ((interval.low.value, interval.high.value), interval.level) == (ends, level)


def test_what_describes_a_mean_is_not_taken_for_the_effect():
    printed = read("M = 3.2, SE = 0.4, n = 30, b = 0.5, t(58) = 2.1, MSE = 1.3")
    assert printed.n is None
    assert printed.terms[1].se is None


@pytest.mark.parametrize(
    ("text", "message", "marked"),
    [
        ("t(41) = 3,05", "decimal comma", "3,05"),
        ("t(82,92) = 0.65", "decimal comma", "82,92"),
        ("F(1, 58) = 1,204", "could be 1204 or 1.204", "1,204"),
        ("t(1, 202) = 2.1", "could be 202 or 1202", "1, 202"),
        ("z = 2, N = 1.204", "not a possible sample size", "1.204"),
        ("t(41) = 3.05, t(40) = 1.1", "two results", "t(40) = 1.1"),
        ("it was faster, t(41) = 3.05", "unexpected 't'", "t"),
        ("t(41) = \xad3.05", "invisible hyphen", "\xad"),
        ("t(41) = 3.05, slope = -.2", "not a known statistic", "slope"),
        ("t(41) = 3.05, Fage(1, 41) = 2", "not a known statistic", "Fage"),
        ("kappa = .4", "not a known statistic", "kappa"),
        ("b = 3.2 ± 0.4", "unexpected '±'", "±"),
        ("η² = 9", "outside the range", "η² = 9"),
        ("F(1, 58) = -4.2", "negative", "F(1, 58) = -4.2"),
        ("b = .3, CI [.5, .1]", "backwards", "CI [.5, .1"),
        ("p < .001", "only a bound", "p < .001"),
        ("p = .000", "only a bound", "p = .000"),
        ("F(1, 58) < 1, ns", "only a bound", "F(1, 58) < 1"),
        ("OR = 2.41", "needs its confidence interval", "OR = 2.41"),
        ("β = .2, p < .05", "needs its SE", "β = .2"),
        ("b = .9, CI [.1, .5]", "outside its interval", "b = .9"),
        ("U = 310", "gives no effect by itself", "U = 310"),
        ("χ²(1) = 200", "more than 100 participants", "χ²(1) = 200"),
    ],
)
def test_refusals_name_and_mark_their_cause(text, message, marked):
    with pytest.raises(InputError) as error:
        convert(read(text), Given(n=100))
    (problem,) = error.value.problems
    assert message in problem.message
    assert text[slice(*problem.span)] == marked
    assert problem.hint


def test_what_stands_around_a_test_is_passed_over():
    text = "M = 1,204 vs. M = 980, ΔF(1, 96) = 4.2, MSE = 1,204, p = .04, two-tailed test"
    assert str(convert(read(text), Given()).source) == "F = 4.2"
    for error in ("s.e.", "Std. Error", "SE(B)"):
        assert convert(read(f"b = 0.32, {error} = 0.07"), Given(n=99)).se == 0.07
    assert read("t(41) = 2, p (1-tailed) = .026").one_tailed


def test_n_settles_df_in_thousands():
    found = convert(read("t(1,202) = 2.1"), Given(n=204))
    assert (found.residual_df, found.misfits) == (202, ())


def test_a_footnotes_mark_is_not_a_decimal():
    with pytest.raises(InputError, match="footnote"):
        read("t(41) = 3.05²")


@pytest.mark.parametrize(
    ("kind", "symbol"),
    [
        *[("etasq (partial)", "ηp²"), ("etasq", "η²"), ("r-squared", "R²"), ("or", "OR")],
        *[("Cohen's f^2", "f²"), ("f-square", "f²"), ("cohen's f partial", "f"), ("dz", "dz")],
        *[("hedges' g", "g"), ("omega squared", "ω²"), ("cramer's V", "V"), ("phi", "φ")],
        *[("beta (std)", "β"), ("b (unstd)", "b"), ("rho (Spearman's rank cor)", "ρ")],
        *[("partial correlation", "partial r"), ("relative_risk_ratio", "RR")],
    ],
)
def test_a_table_names_its_kinds(kind, symbol):
    assert tabled(kind, "0.2").terms[0].measure.symbol == symbol


def test_what_was_understood_is_said_in_words():
    # r = √(7.86/(7.86 + 97)) = .274
    assert understood("F(1, 97) = 7.86, p = .006") == (
        "Read as an F test with 1 and 97 df: F = 7.86. That is an effect of r = .27. It has no "
        "sign, so say whether the new effect goes the same way as the original's."
    )
    assert understood("d = 0.38").endswith("It also needs the number of participants.")
    assert "does not fit t = 2.42" in understood("t(23) = 2.42, p = .24")


SPACES = st.sampled_from(["", " ", "  ", "\xa0", "\u2009", "\u202f", "\n"])


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(SPACES, min_size=8, max_size=8),
    st.sampled_from(["-", "−", "–", "‒", ""]),
    st.sampled_from(["()", "[]"]),
    st.sampled_from([",", ";", " "]),
    st.integers(2, 99_999),
    st.decimals("0.01", "99", places=2),
    st.booleans(),
)
def test_typography_never_changes_the_numbers(spaces, minus, brackets, comma, df, t, grouped):
    shown = f"{df:,}" if grouped else str(df)
    pieces = ["t", brackets[0], shown, brackets[1], "=", f"{minus}{t}", comma, "p<.05"]
    printed = read("".join(piece + space for piece, space in zip(pieces, spaces, strict=True)))
    assert (printed.df, printed.terms[0].number) == ((df,), -t if minus else t)


NAMES = "t F z χ² d g dz r ρ ηp² η² ω² f f² V b β OR SE N df p M MSE Mdiff"
NUMBERS = "0 1 2 -1 .5 -.5 .999 0.00 3.05 58 1,204 1e-90 1e90 1e-400 -0"
STATEMENTS = st.builds(
    "{}{} {} {}{}".format,
    st.sampled_from(NAMES.split()),
    st.sampled_from(["", "", "", "(1)", "(1, 58)", "(58)", "(0)", "(1.5)", "(1, N = 3)"]),
    st.sampled_from("====<>"),
    st.sampled_from(NUMBERS.split()),
    st.sampled_from(["", "", "", " [0, 0]", " CI [.2, 4]", " one-tailed", ", SE = 0.1"]),
)


@settings(max_examples=400, deadline=None, derandomize=True)
@given(
    st.one_of(
        st.lists(STATEMENTS, min_size=1, max_size=3).map(", ".join),
        st.text("tFrpχ²N()[]=<,.;-−0123456789 %CI", max_size=20),
        st.text(max_size=10),
    ),
    st.sampled_from([None, 1, 2, 3, 60, (30, 30), (1, 1), (5, 6, 7), 10**9]),
    st.sampled_from([None, None, "paired", "one sample", "between"]),
    st.sampled_from([(), (1,), (1, 58), (58,)]),
)
def test_any_text_gives_an_effect_or_a_clear_refusal(text, n, design, df):
    try:
        found = convert(read(text), Given(n, design, df))
    except InputError as error:
        for problem in error.problems:
            assert problem.hint
            assert problem.span is None or 0 <= problem.span[0] <= problem.span[1] <= len(text)
    else:
        assert found.effect.low <= found.effect.value <= found.effect.high
        assert abs(found.fisher_z.value) < 20
        assert found.signed or found.t >= 0
