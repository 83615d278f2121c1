from pathlib import Path, PurePosixPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from replicheck.project.names import file_stems, row_ids, spec_names


@pytest.mark.parametrize(
    ("row", "stem"),
    [
        ("10.1037/a:b", "t/10.1037_a_b"),
        ("../x", "t/__x"),
        ("..", "t/_"),
        ("C:\\x", "t/C__x"),
        ("nul", "t/nul_"),
        ("Com1.txt", "t/Com1_.txt"),
        ("x.prereg", "t/x_prereg"),
        ("end.", "t/end_"),
        ("index", "t/index"),
        ("Größe #1", "t/Größe #1"),
    ],
)
def test_a_row_gets_a_portable_name(row, stem):
    assert file_stems([("t", row)]) == [stem]


def test_a_clash_is_resolved_whatever_the_order():
    names = [("t", "a/b"), ("t", "a:b"), ("t", "c"), ("Index", None), ("summary", None)]
    stems = file_stems(names)
    assert stems[2:] == ["t/c", "Index_", "summary_"]
    assert stems[0] != stems[1]
    assert file_stems(names[::-1]) == stems[::-1]


@settings(deadline=None)
@given(st.lists(st.text("aAé./\\ -12😀", max_size=4) | st.just("é" * 300), max_size=12))
def test_any_labels_give_distinct_ids_and_files_inside_the_folder(labels):
    ids = row_ids(labels, range(1, len(labels) + 1))
    stems = file_stems([("t", one) for one in ids])
    assert len({stem.casefold() for stem in stems}) == len(set(ids)) == len(labels)
    for folder, name in (PurePosixPath(stem).parts for stem in stems):
        assert folder == "t"
        assert name == name.strip(". ")
        assert len(name.encode()) < 100


def test_row_numbers_tell_blank_and_repeated_ids_apart():
    assert row_ids(["a", "", "A", "b"], [1, 2, 5, 6]) == ["a-1", "2", "A-5", "b"]


def test_specs_of_one_name_are_told_apart_by_folder_then_suffix():
    paths = ["p/a/x.yaml", "p/b/X.yaml", "p/a/y.yaml", "p/z.yaml", "p/z.yml"]
    assert spec_names(list(map(Path, paths))) == ["a/x", "b/X", "y", "z.yaml", "z.yml"]
