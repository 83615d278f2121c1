"""`replicate reproduce`."""

from pathlib import Path

from .. import formatting as fmt
from .. import progress
from ..report.files.output import write_document
from ..report.files.owners import Owner
from ..report.render import Page, Renderer
from ..reproduce.both_papers import reproduce
from ..stored import Json
from .console import complain, say, say_written


def reproduce_papers(output: Path, formats: list[str]) -> int:
    progress.report("Recomputing the papers")
    result = reproduce()
    _summarise(result)
    progress.report("Writing the report")
    page = Page(Renderer(), "reproduce/page.html", result)
    owner = Owner("reproduction", [output])
    stem = output / "reproduction"
    published = write_document(stem, formats, page.beside(stem, formats).output, owner)
    say_written(published)
    complain(published.problems)
    return 1 if published.problems else 0


def _summarise(result: Json) -> None:
    table, misprints = result["table_3"], result["misprints"].values()
    largest, mean = (fmt.proportion(table[f"{key}_difference"], 3) for key in ("largest", "mean"))
    say(result["title"])
    say(
        f"  Table 3: {_share(table)} cells within {fmt.level(table['tolerance'])}; "
        f"largest difference {largest}, mean {mean}"
    )
    for key, name in (("prior_predictive", "Prior predictive p-value"), ("p_rep", "p_rep")):
        say(f"  {name}: {_share(result['quoted'][key])} quoted numbers agree")
    shown = sum(m["corrected"]["agrees"] and not m["as_printed"]["agrees"] for m in misprints)
    say(f"  Misprints: {shown} of {len(misprints)} match the papers' results only when corrected")


def _share(tally: Json) -> str:
    return f"{tally['agreeing']} of {tally['count']}"
