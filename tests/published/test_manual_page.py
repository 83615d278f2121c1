"""docs/published.md says what the product does, and the FORRT database runs as it says."""

import re
from collections import Counter

import pytest
import yaml

import replicheck
from replicheck.analysis.descriptives import describe
from replicheck.analysis.prepare import prepare, validate
from replicheck.project.rows.for_each import expand
from replicheck.project.rows.row_spec import RowDocument
from replicheck.published.understood import understood
from replicheck.spec.document import Document
from support import ROOT, SHARED_DATA, needs_shared_data

PAGE = (ROOT / "docs" / "published.md").read_text("utf-8")
TYPED = re.findall(r"^\|.*\| `(.+)` \|.*: (\w+) = ([\d.]+) \|$", PAGE, re.MULTILINE)
CONCLUDED = re.findall(r"```yaml\n([^`]*# (\w+))\n```", PAGE)


def test_each_row_of_the_table_is_read_as_it_says():
    assert len(TYPED) >= 11
    for typed, symbol, effect in TYPED:
        spec = f"original:\n  statistic: {typed}\nh_rf: same order"
        found = describe(prepare(Document.from_text(spec, "spec")).original, None).published
        assert (found.symbol, f"{found.effect:.2f}") == (symbol, effect), typed


def test_each_example_concludes_as_it_says():
    assert len(CONCLUDED) >= 4
    for spec, conclusion in CONCLUDED:
        assert replicheck.run(yaml.load(spec, yaml.BaseLoader)).conclusions == {"main": conclusion}


def test_spellings_are_read_and_refusals_are_refused():
    read, refused = PAGE.split("## How the text is read")[1].split("| Refused |")
    assert all(understood(text) for text in re.findall(r"`(.+?)`", read))
    firsts = [row.split("|")[1] for row in refused.splitlines() if row.startswith("| `")]
    for text in re.findall(r"`(.+?)`", "".join(firsts)):
        with pytest.raises(replicheck.InputError):
            understood(text)


@needs_shared_data
def test_the_forrt_database_is_read_row_by_row():
    spec = re.search(r"for_each: .*?same order", PAGE, re.DOTALL)[0].replace("effect", "fred_id")
    spec = spec.replace("results.csv", str(SHARED_DATA / "fred.csv"))
    document = Document.from_text(re.sub(r"\$(kind|value)_", _column, spec), "fred.yaml")
    rows = expand(document).rows
    found = Counter(not validate(RowDocument.of(document, row, row.id)).problems for row in rows)
    assert f"for {found[True]} of the {len(rows):,} effects" in PAGE


def _column(found):
    return {"kind": "$es_type_", "value": "$es_value_"}[found[1]]
