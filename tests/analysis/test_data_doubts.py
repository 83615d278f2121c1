"""What is worth knowing about a data file stands beside the conclusion."""

from pathlib import Path

SPEC = """\
original: {data: {file: d.csv, outcome: y, group: g, where: {x: {not: late}}}}
new: {data: {file: d.csv, outcome: y, group: g, where: {x: ok}}}
h_rf: a > b
"""


def test_notes_on_the_data_reach_the_terminal_and_the_first_screen(command):
    Path("d.csv").write_text("g,y,x\na,5,ok\na,7,ok\nb,1,ok\nb,2,ok\n,3,ok\n")
    Path("s.yaml").write_text(SPEC)
    ran = command("run", "s.yaml", "--format", "md")
    report = Path("reports/s.md").read_text("utf-8")
    for text in (" ".join(ran.out.split()), report[: report.index("study was read")]):
        assert "- Left out for having no group: 1 row." in text
        assert "In the original study's data: The rule on “x” names 'late'" in text
