"""The quick, seeded part of benchmarks/questions.py and benchmarks/clean_files.py."""

import numpy as np
import pytest
from clean_files import FILES, question_for
from questions import CLEAN, share_asked

from replicheck.data.questions.outlying import standing_apart


@pytest.mark.parametrize(("n", "most"), [(24, 0.002), (300, 0.0005)])
def test_clean_samples_are_hardly_ever_taken_for_codes(n, most):
    # Some cannot be told from a scale with a code, such as counts of 1 to 5 and one 9.
    rng = np.random.default_rng(1)
    assert np.mean([share_asked(kind, n, 150, rng) for kind in CLEAN]) <= most


@pytest.mark.parametrize(
    ("kind", "code", "least"),
    [
        *(("1 to 5", code, 1) for code in (99, 55, 999, -9, -99)),
        ("0 to 10", -9, 1),
        ("slider", 999, 1),
        ("sum of 10 items", 99, 1),
        ("times in ms", -1, 1),
        ("1 to 5", 9, 0.9),
        ("1 to 5", -1, 0.8),
    ],
)
def test_codes_are_asked_about(kind, code, least):
    assert share_asked(kind, 60, 100, np.random.default_rng(1), code) >= least


@pytest.mark.parametrize(
    ("values", "odd"),
    [
        ([1] * 12 + [2] * 6 + [3, 3, 4, 5], 9),
        ([1, 2, 3, 4, 5, 6, 7] * 3, 9),
        ([1, 2, 3, 3, 4, 4, 5, 6] * 3, -1),
        (range(3, 60, 2), -9),
        (range(45), 99),
    ],
)
def test_a_value_that_is_only_unusual_is_mentioned(values, odd):
    assert standing_apart(np.array([*values, odd], dtype=float)) == ([], [odd])


@pytest.mark.parametrize("kind", FILES)
def test_a_clean_file_meets_no_question(kind, tmp_path):
    rng = np.random.default_rng(1)
    assert {question_for(FILES[kind](rng), tmp_path) for _ in range(8)} == {None}


def test_a_total_must_have_the_sd_of_a_total_unless_it_is_called_one(summaries, asked):
    # The SD of everyone is √(1 + 0.5²) = 1.12.
    text = "group,n,mean,sd\na,50,1.00,1.00\nb,50,2.00,1.00\n{},100,1.50,{}\n"
    assert asked("sum up", summaries, text.format("c", 1.12))
    assert asked("sum up", summaries, text.format("Pooled", 1.3))
    assert len(summaries(text.format("c", 1.3)).cells) == 3


def test_observers_are_asked_about_beside_a_row_number(raw, asked):
    text = "id,observer,g,y\n" + "".join(f"{i},{i // 3},a,{i}\n" for i in range(18))
    assert asked("6 values of 'observer'", raw, text)
