import pytest

from replicheck.errors import Problem
from replicheck.web.form.sentences import with_results

PROBLEM = Problem("unreadable", path=("original", "statistic"))


def offered(text):
    found = with_results(PROBLEM, {"original": {"statistic": text}})
    return [answer.value for answer in found.answers]


@pytest.mark.parametrize(
    "results",
    [
        ["t(58) = -2.41, p = .019, d = 0.62"],
        ["F(1, 97) = 7.86, p = .006, partial η² = .07"],
        ["OR = 2.41, 95% CI [1.20, 4.84]"],
        ["t(58) = 2.41, p = .019", "χ²(1, N = 90) = 4.20, p < .05"],
    ],
)
@pytest.mark.parametrize(
    "sentence",
    [
        "Those given power (M = 5.2, SD = 1.1) took more risks than did 30 others, {}.",
        "As we had predicted, the effect was significant ({}).",
    ],
)
def test_each_result_in_a_sentence_is_offered_whole(sentence, results):
    assert offered(sentence.format(", and they bet more too, ".join(results))) == results


@pytest.mark.parametrize("text", ["t(58) = 2..41, p = .019", "No numbers stand in this one."])
def test_other_text_keeps_its_own_problem(text):
    assert not offered(text)
