"""The manual's commands, specs and Python are run, and its links lead somewhere.

A comment `<!-- save: name -->` or `<!-- append: name -->` puts the block after it in a file, and
`# exit 3` after a command gives its expected status.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest
import yaml

import replicheck
from replicheck.spec.sources import DataRules
from replicheck.studies.forms.registry import read_form
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:<!-- (save|append): (\S+) -->\n)?```(\w+)\n(.*?)```", re.DOTALL)
# These are run by tests/project and tests/web, which have the tables and the server they need.
TESTED_ELSEWHERE = ("projects.md", "web.md")


def check_yaml(tree):
    """A block is a whole spec, a study, or keys of `data`."""
    if tree.keys() & {"original", "outcomes"}:
        assert replicheck.run(tree).conclusions
    elif tree.keys() <= DataRules.model_fields.keys():
        assert DataRules.read(tree).model_fields_set == tree.keys()
    else:
        study = tree.get("new", tree)
        assert read_form(study).key in study


@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if BLOCK.search(p.read_text("utf-8")) and p.name not in TESTED_ELSEWHERE],
    ids=lambda page: page.name,
)
def test_blocks_run(page, command):
    namespace = {}
    for action, file, language, text in BLOCK.findall(page.read_text("utf-8")):
        if action:
            with Path(file).open("w" if action == "save" else "a", encoding="utf-8") as spec:
                spec.write(text)
        elif language == "python":
            exec(text, namespace)
        elif language == "yaml":
            check_yaml(yaml.load(text, yaml.BaseLoader))
        elif language == "sh":
            for line in re.findall(r"^replicate (?!serve)(.*)", text, re.MULTILINE):
                status = re.search(r"# exit (\d)", line)
                ran = command(*shlex.split(line, comments=True))
                assert ran.status == (int(status[1]) if status else 0), ran.err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_table_of_syntax_parses():
    table = (ROOT / "docs" / "hypotheses.md").read_text("utf-8").split("\n\n")[2]
    cells = [row.split("|")[2] for row in table.splitlines()[2:]]
    shown = [x for cell in cells for x in re.findall(r"`(.+?)`", cell) if not x.startswith("same")]
    assert len(shown) > 8
    assert all(replicheck.parse_hypothesis(text, list("abcd")).constraints for text in shown)


@pytest.mark.parametrize(
    "name", [name for name in replicheck.__all__ if name.islower() and name[0] != "_"]
)
def test_the_example_of_each_public_function(name):
    [example] = doctest.DocTestFinder().find(getattr(replicheck, name), name, globs={})
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed
