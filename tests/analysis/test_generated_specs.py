"""Each quantity has one value wherever it is printed, and the words say no more than the numbers.

Set SPECS in the environment to try more of them.
"""

import csv
import json
import os
import re
from math import isclose

import pytest
import yaml
from bs4 import BeautifulSoup
from generated import generated_spec

from replicheck.project import build
from replicheck.report.render import Renderer
from replicheck.verify.grounds import conclusion, grounds_findings
from replicheck.verify.recompute import Oracle
from replicheck.verify.record import Record

SEEDS = range(int(os.environ.get("SPECS", 54)))
_PER_PROJECT = 18
_NUMBER = r"−?[\d,]*\.\d+"


def text_of(element):
    return " ".join(element.get_text().split())


def close(first, second):
    return isclose(first, second, rel_tol=1e-9, abs_tol=1e-9)


def is_printed_as(value, text):
    return abs(float(text.replace("−", "-").replace(",", "")) - value) <= 0.501 * 10 ** -len(
        text.partition(".")[2]
    )


@pytest.mark.parametrize("first", SEEDS[::_PER_PROJECT])
def test_generated_specs(first, command, tmp_path, monkeypatch):
    def in_process(work, members, jobs, done):
        for member in members:
            done(member, work(member))

    monkeypatch.setattr(build, "spread", in_process)
    seeds = SEEDS[first : first + _PER_PROJECT]
    for seed in seeds:
        (folder := tmp_path / f"data{seed}").mkdir()
        spec = json.loads(json.dumps(generated_spec(seed, folder)))
        (tmp_path / f"s{seed}.yaml").write_text(yaml.safe_dump(spec, sort_keys=False))
    ran = command("run", *(f"s{seed}.yaml" for seed in seeds), "--format", "json")
    assert ran.status == 0, ran.err
    reports = tmp_path / "reports"
    with (reports / "summary.csv").open(encoding="utf-8-sig", newline="") as file:
        table = {row["id"]: row for row in csv.DictReader(file)}
    overview = json.loads((reports / "index.json").read_text("utf-8"))
    for row in overview["rows"]:
        record = Record.model_validate_json((reports / f"{row['id']}.json").read_bytes())
        page = BeautifulSoup(Renderer().report(record)._fill("html", None), "html.parser")
        try:
            check_against_verify(record)
            check_one_value(record, row, table[row["id"]], page)
            check_words(record, page)
        except AssertionError as error:
            error.add_note((tmp_path / f"{row['id']}.yaml").read_text())
            raise


def check_against_verify(record):
    (h,) = record.hypotheses
    oracle = Oracle(record, h, None)
    findings = [
        conclusion(record, h, oracle.rule, oracle.new),
        *grounds_findings(record, h, oracle.rule, oracle.new),
    ]
    assert [finding for finding in findings if not finding.agrees] == []


def check_one_value(record, row, line, page):
    (h,), on_screen, paragraph = record.hypotheses, page.select(".effects li"), paragraph_of(page)
    assert h.conclusion == row["conclusion"] == line["conclusion"]
    assert close(h.p_value, row["p_value"]) and close(h.p_value, float(line["p_value"]))
    assert close(h.power, row["power"]) and close(h.power, float(line["power"]))

    effects = [effect for effect in h.grounds.effects if effect.constraints]
    companions = [c for c in h.companions if c.kind != "anova"]
    for index, (effect, companion) in enumerate(zip(effects, companions, strict=True)):
        in_original = effect.test.significant and not effect.test.opposite
        assert companion.met.get("vote", in_original) == in_original
        if record.kind.has_groups and any(effect.bounds) and not effect.in_sds:
            # The claim is in raw units, and the criteria take the effect in SDs.
            continue
        sizes = effect.original, effect.new
        for size, (value, ends, _) in zip(sizes, companion.effects, strict=True):
            shown = record.kind.scale.of(effect.weights.values()).shown
            assert all(map(close, (size.estimate, size.low, size.high), map(shown, (value, *ends))))
        for pair in row["effects"][index : index + 1]:
            assert close(pair["original"], sizes[0].estimate) and close(
                pair["new"], sizes[1].estimate
            )
        first = h.constraints[effect.constraints[0]]
        if first.kind == "d" or not effect.in_sds:
            assert close(first.new.estimate, effect.new.estimate) or len(effect.weights) > 2

    for effect, item in zip(h.statements.effects, on_screen, strict=False):
        printed = re.findall(rf"= ({_NUMBER}) \[({_NUMBER}), ({_NUMBER})\]", text_of(item))
        for size, texts in zip((effect.new, effect.original), printed, strict=True):
            assert all(map(is_printed_as, (size.estimate, size.low, size.high), texts))
            if effect in h.statements.paper_effects:
                assert "= {}, 95% CI [{}, {}]".format(*texts) in paragraph
        if (p := effect.test.equivalence_p) is not None:
            assert (p < record.alpha) == h.constraints[effect.constraints[0]].shown
        null = 0 if effect.in_sds else effect.test.null
        assert effect.test.significant == (not effect.new.low <= null <= effect.new.high)


def paragraph_of(page):
    return text_of(page.select_one(".apa .copy"))


def check_words(record, page):
    (h,), paragraph = record.hypotheses, paragraph_of(page)
    headline, constraints = text_of(page.select_one(".verdict h2")), h.constraints
    said, effects = f"{headline} {paragraph}", [e for e in h.grounds.effects if e.constraints]
    key = [e for e in effects if any(constraints[i].key_part for i in e.constraints)]
    signs = [{">": 1, "<": -1, "=": 0}[c.relation] for c in constraints]

    def wholly_outside(c, sign):
        return (sign >= 0 and c.new.high < c.bound) or (sign <= 0 and c.new.low > c.bound)

    if "contradict" in said:
        assert any(map(wholly_outside, constraints, signs))
    if "no sign of the" in said:
        assert all(e.test.opposite and not e.test.significant for e in effects)
    if "falls short of the claimed minimum" in said:
        assert any(c.bound and not c.new.holds for c in constraints)
    if "fit both" in said:
        assert all(e.new.low <= e.original.estimate <= e.new.high for e in key)
        assert not any(e.test.significant for e in key)
    if "the claim was replicated" in said or "shows the claim by itself" in said:
        assert h.conclusion.startswith("replicated")
        for c, sign in zip(constraints, signs, strict=True):
            assert c.shown if not sign else wholly_outside(c, -sign)
    if h.conclusion.startswith("replicated") and not any(
        e.original.low > e.test.null or e.original.high < e.test.null for e in effects
    ):
        assert "not itself significant" in paragraph or not h.grounds.claims_an_effect
    if re.search("smaller|less than the original", headline):
        assert re.search(r"significantly (smaller than|short of).*one-sided p [<=]", paragraph)
    if "showed the pattern as a whole" in paragraph:
        assert re.search(r"pattern as a whole \(.*?\) was significant, [tz]", paragraph)
    if "The drop" in text_of(page.select_one(".answers")):
        assert any(test.statistic < 0 for e in key for test in e.shortfalls[:1])
    assert all(note.finding in paragraph for note in h.cautions)
    assert not re.search(r"None|nan|\s[,.]\s|\.\.|[a-z] [<>] [a-z]|'\w+'", paragraph)
