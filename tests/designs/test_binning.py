"""The plotted distribution shows no single row."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from replicheck.stats.histograms import FEWEST, binned

SCORES = st.lists(st.integers(1, 7).map(float) | st.floats(-1e6, 1e6, width=32), max_size=60)


@given(SCORES, SCORES)
def test_every_bin_is_empty_or_holds_several_and_all_are_counted(first, second):
    groups = {"a": np.array(first), "b": np.array(second)}
    found = binned(groups)
    assert set(found) == {name for name in groups if len(groups[name]) >= 2 * FEWEST}
    for name, bins in found.items():
        assert (np.diff(bins.edges) > 0).all()
        assert all(count == 0 or count >= FEWEST for count in bins.counts)
        open_ended = [-np.inf, *bins.edges[1:-1], np.inf]
        assert tuple(np.histogram(groups[name], open_ended)[0]) == bins.counts


def test_an_extreme_score_leaves_no_trace_of_its_size():
    scores = np.random.default_rng(1).normal(size=80)
    assert binned({"": np.append(scores, 9.5)}) == binned({"": np.append(scores, 950.5)})


def test_ratings_get_a_bin_each():
    bins = binned({"": np.repeat([1.0, 2, 4], [5, 9, 4])})[""]
    assert (bins.edges, bins.counts) == ((0.5, 1.5, 2.5, 3.5, 4.5), (5, 9, 0, 4))
