"""What a sheet's XML says about its cells, beyond the values that calamine reads."""

import io
import re
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile, is_zipfile

from ..table.numbers import UNCALCULATED

# A row and a column, counted from 0.
Place = tuple[int, int]


@dataclass(slots=True)
class Markup:
    """`faults` hold what to read in place of a cell; `merged` has each range's two corners."""

    faults: dict[Place, str] = field(default_factory=dict)
    merged: list[tuple[Place, Place]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)


def read_markup(raw: bytes, sheet: str, height: int) -> Markup:
    """`height` bounds the rows that matter. The binary formats, xls and xlsb, give nothing."""
    if raw.startswith(b"PK") and is_zipfile(io.BytesIO(raw)):
        with ZipFile(io.BytesIO(raw)) as archive:
            if "content.xml" in archive.namelist():
                return _open_document(archive.read("content.xml"), sheet, height)
            if "xl/workbook.xml" in archive.namelist():
                return _excel(archive, sheet)
    return Markup()


def _excel(archive: ZipFile, sheet: str) -> Markup:
    book, links = archive.read("xl/workbook.xml"), archive.read("xl/_rels/workbook.xml.rels")
    entries = fromstring(book).iterfind(".//{*}sheet")
    link = next(_attributes(entry)["id"] for entry in entries if entry.get("name") == sheet)
    target = next(x.attrib["Target"] for x in fromstring(links) if x.get("Id") == link)
    xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    markup, row, column = Markup(), -1, -1
    if not re.search(rb"[<:]f[ >/]|hidden=.[1t]", xml):
        return markup
    results: dict[Place, str] = {}
    for _, element in iterparse(io.BytesIO(xml)):
        if not element.tag.endswith("}row"):
            continue
        row, column = int(element.get("r", row + 2)) - 1, -1
        if element.get("hidden") in ("1", "true"):
            markup.hidden_rows.add(row)
        for cell in element:
            column = _column(cell.get("r", "")) if cell.get("r") else column + 1
            if cell.find("{*}f") is not None:
                result = cell.findtext("{*}v")
                # A formula may well have been worked out to give empty text.
                is_text = cell.get("t") == "inlineStr" or (cell.get("t") == "str" and result == "")
                results[row, column] = "text" if is_text else result or ""
        element.clear()
    # Some programs that write workbooks store 0 for every formula, and leave the rest to Excel.
    all_zero = b"fullCalcOnLoad" in book and set(results.values()) == {"0"}
    markup.faults = {at: UNCALCULATED for at, result in results.items() if all_zero or not result}
    return markup


def _column(reference: str) -> int:
    number = 0
    for letter in reference.rstrip("0123456789"):
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def _open_document(xml: bytes, sheet: str, height: int) -> Markup:
    tables = fromstring(xml).iterfind(".//{*}table")
    table = next(table for table in tables if _attributes(table).get("name") == sheet)
    markup, top = Markup(), 0
    for element in table.iterfind(".//{*}table-row"):
        about = _attributes(element)
        bottom = top + int(about.get("number-rows-repeated", 1))
        for row in range(top, min(bottom, height)):
            if about.get("visibility", "visible") != "visible":
                markup.hidden_rows.add(row)
            _open_document_row(element, row, markup)
        top = bottom
    return markup


def _open_document_row(cells: Element, row: int, markup: Markup) -> None:
    left = 0
    for cell in cells:
        about, shown = _attributes(cell), "".join(cell.itertext()).strip()
        right = left + int(about.get("number-columns-repeated", 1))
        if (down := int(about.get("number-rows-spanned", 1))) > 1:
            across = int(about.get("number-columns-spanned", 1))
            markup.merged.append(((row, left), (row + down - 1, left + across - 1)))
        if "formula" in about:
            places = [(row, column) for column in range(left, right)]
            if about.get("value-type") == "error" or re.match(r"#[A-Z]|Err:\d", shown):
                markup.faults |= dict.fromkeys(places, shown or "#ERROR")
            elif "value-type" not in about and not len(cell):
                markup.faults |= dict.fromkeys(places, UNCALCULATED)
        left = right


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.items()}
