"""Tables in APA style: rules above, below and under the headings, and no others."""

from typing import Any

from bs4.element import Tag
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Emu

from .runs import add_text, clean, has_class, lines_of
from .styles import TEXT_WIDTH, element

# A table with more rows may run over the end of a page.
_MOST_KEPT_TOGETHER = 14
# Widths are reckoned in characters of the table's text.
_LINE, _PADDING, _LONGEST_WORD, _LONGEST_LINE = 87, 4, 18, 55


def add_table(document: Document, html: Tag, width: int = TEXT_WIDTH) -> None:
    """`data-widths` gives the columns' shares of the width, for a table of running text."""
    rows = [list(row.find_all(("th", "td"), recursive=False)) for row in html.find_all("tr")]
    headings, (least, most) = len(html.select("thead tr")), _characters(rows)
    is_crowded = sum(least) > 0.85 * _LINE
    widths = _widths(least, most, _LINE * (1.25 if is_crowded else 1))
    if shares := [int(share) for share in str(html.get("data-widths", "")).split()]:
        widths, is_crowded = [width * share // sum(shares) for share in shares], True
    table = document.add_table(0, len(widths))
    table.autofit = False
    for column, own in zip(table.columns, widths, strict=True):
        column.width = Emu(own)
    style = document.styles["Small Table Text" if is_crowded else "Table Text"].style_id
    for number, cells in enumerate(rows, 1):
        row = table.add_row()
        row._tr.get_or_add_trPr().append(element("cantSplit"))
        if number <= headings:
            row._tr.get_or_add_trPr().append(element("tblHeader"))
        places, start = row.cells, 0
        for source in cells:
            cell, span = places[start], _span(source)
            if span > 1:
                cell.merge(places[start + span - 1])
            start += span
            spans_columns = number < headings and span > 1
            _add_rules(
                cell, number == 1 or bool(shares), spans_columns or number in (headings, len(rows))
            )
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style
            if spans_columns:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
            elif has_class(source, "num"):
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if (number < len(rows) <= _MOST_KEPT_TOGETHER and not shares) or number <= headings:
                paragraph.paragraph_format.keep_with_next = True
            add_text(paragraph, source.children)


def _span(cell: Tag) -> int:
    return int(str(cell.get("colspan", "1")))


def _add_rules(cell: Any, above: bool, below: bool) -> None:
    if above or below:
        borders = element("tcBorders")
        for side in ["top"] * above + ["bottom"] * below:
            borders.append(element(side, val="single", sz=6, space=0, color="000000"))
        cell._tc.get_or_add_tcPr().append(borders)


def _characters(rows: list[list[Tag]]) -> tuple[list[int], list[int]]:
    """What each column needs for its longest word, and for its longest line."""
    count = max(sum(map(_span, cells)) for cells in rows)
    least, most = [_PADDING] * count, [_PADDING + 1] * count
    for cells in rows:
        column = 0
        for cell in cells:
            if _span(cell) == 1:
                lines = lines_of(cell)
                whole = [clean(part.get_text()) for part in cell.find_all(class_="nowrap")]
                if cell.name == "td" and has_class(cell, "num") and not has_class(cell, "wraps"):
                    whole += lines
                word = min(max(map(len, [*" ".join(lines).split(" "), *whole])), _LONGEST_WORD)
                line = min(max(map(len, lines)), _LONGEST_LINE)
                least[column] = max(least[column], word + _PADDING)
                most[column] = max(most[column], word + _PADDING + 1, line + _PADDING + 1)
            column += _span(cell)
    return least, most


def _widths(least: list[int], most: list[int], line: float) -> list[int]:
    """Each column gets its least, and a share of the rest of the line by how much it wraps."""
    share = max(line - sum(least), 0) / (sum(most) - sum(least))
    wanted = [low + min(share, 1) * (high - low) for low, high in zip(least, most, strict=True)]
    return [int(TEXT_WIDTH * width / sum(wanted)) for width in wanted]
