"""Whole sentences, the design that they name, and the questions about a result's text."""

import pytest
from scipy import stats

import replicheck
from replicheck.published.convert import convert
from replicheck.published.implied import design_of
from replicheck.published.sample import Given
from replicheck.published.sentences import read_sentence
from support import groups

SENTENCES = [
    "Those given power (M = 5.2, SD = 1.1) took more risks than did 30 others, {}.",
    "As we had predicted, the effect was significant ({}).",
]


def question(text, **given):
    with pytest.raises(replicheck.InputError) as raised:
        convert(read_sentence(text), Given(**given))
    return raised.value.problems[0]


@pytest.mark.parametrize("sentence", SENTENCES)
@pytest.mark.parametrize(
    "result",
    [
        "t(58) = -2.41, p = .019, d = 0.62",
        "F(1, 97) = 7.86, p = .006, partial η² = .07",
        "OR 2.41, 95% CI 1.20–4.84",
        "odds ratio 2.41, 95% CI 1.20 to 4.84",
        "an odds ratio of 2.41 (95% CI 1.20 to 4.84)",
        "HR, 0.72; 95% CI, 0.58 to 0.89; P = 0.002",
    ],
)
def test_the_only_result_in_a_sentence_is_read(sentence, result):
    whole, alone = (convert(read_sentence(x), Given(99)) for x in (sentence.format(result), result))
    assert (whole.effect, whole.t, whole.se) == (alone.effect, alone.t, alone.se)


@pytest.mark.parametrize("sentence", SENTENCES)
def test_each_of_several_results_is_offered(sentence):
    results = ["t(58) = 2.41, p = .019", "χ²(1, N = 90) = 4.20, p < .05"]
    asked = question(sentence.format(", and they bet more too, ".join(results)))
    assert [answer.value for answer in asked.answers] == results


def test_an_answer_keeps_the_design_of_its_sentence():
    asked = question("Paired-samples t-tests showed gains, t(39) = 4.2, and losses, t(39) = 1.1.")
    assert [read_sentence(answer.value).design for answer in asked.answers] == ["paired"] * 2


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("t(58) = 2..41, p = .019", "Say what each number is"),
        ("The squared multiple correlation = .30 in this sample", "Use correlation = .30"),
        ("It was larger, t(40) = 2.1, but not there, t(40) = 1,1", "Use t(40) = 2.1"),
        ("34 of 50 against 21 of 50", "number of events"),
        (
            "They scored higher (M = 3.2, SD = 1.1) than controls (M = 2.9, SD = 1.0).",
            "mean and SD",
        ),
    ],
)
def test_a_sentence_is_not_guessed_at(text, advice):
    assert advice in question(text).advice


@pytest.mark.parametrize(
    ("text", "n", "design"),
    [
        ("A paired-samples t-test showed an effect, t(39) = 4.24, p < .001.", None, "paired"),
        ("An independent-samples t test found one, t(39) = 4.24.", None, "between"),
        ("Controlling for age, the groups differed, F(1, 117) = 39.5.", None, "adjusted"),
        ("Words were paired with faces, independent of mood, t(39) = 4.24.", None, None),
        ("A repeated-measures ANOVA showed an interaction, F(1, 57) = 9.", 60, None),
        ("t(39) = 4.24, within", None, "paired"),
        ("t(39) = 4.24", 40, "paired"),
        ("t(39) = 4.24", 41, "between"),
        ("t(39) = 4.24", 43, None),
        ("t(51.7) = 2.31", None, "between"),
        ("t(98) = 3.00, d = 0.60", None, "between"),
        ("t(39) = 4.24, d = 0.67", None, "paired"),
        ("t(39) = 4.24, d = 0.30", 41, None),
    ],
)
def test_the_design_comes_from_words_df_and_d(text, n, design):
    assert design_of(convert(read_sentence(text), Given(n))) == design


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("b = -0.4, t(28) = 2.5", ["b = -0.4, t(28) = -2.5", "b = 0.4, t(28) = 2.5"]),
        ("t(23) = 2.42, d = -0.9", ["t(23) = -2.42, d = -0.9", "t(23) = 2.42, d = 0.9"]),
        ("t(1,202) = 2.1", ["t(1202) = 2.1", "t(202) = 2.1"]),
        ("t(58) = 3, N = 30", ["t(58) = 3, N = 60", "mixed"]),
    ],
)
def test_a_text_with_two_readings_is_asked_about(text, answers):
    assert [answer.value for answer in question(text).answers] == answers


@pytest.mark.parametrize(
    ("text", "p"),
    [
        ("b = 0.40, SE = 0.20", 2 * stats.t.sf(2, 28)),
        ("b = 0.40, SE = 0.20, z = 2.00", 2 * stats.norm.sf(2)),
        # An interval that ends at 0 is significant at just .05, by any test.
        ("b = 0.40, 95% CI [0.00, 0.80]", 0.05),
    ],
)
def test_an_estimate_is_tested_by_t_unless_its_paper_gives_a_z(text, p):
    result = convert(read_sentence(text), Given(30))
    assert 2 * stats.t.sf(result.t, result.df) == pytest.approx(p)


@pytest.mark.parametrize(
    ("group", "message"), [((20, 5, 0), "all 20 had the same score"), ((1, 5, 2), "has no SD")]
)
def test_a_group_that_cannot_be_is_refused(group, message):
    with pytest.raises(replicheck.InputError, match=message):
        replicheck.run({"original": groups(a=group, b=(20, 4, 1)), "h_rf": "a > b"})
