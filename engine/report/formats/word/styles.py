"""An empty document in APA style, whose look can be changed through Word's own styles."""

from datetime import UTC, datetime
from typing import Any

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Mm, Pt

from ....version import GENERATOR

TEXT_WIDTH = Mm(160)
MONOSPACE = "Courier New"

# Size, bold, italic, and the space before and after, in points.
_STYLES = {
    "Normal": (11, False, False, 0, 6),
    "Title": (18, True, False, 0, 6),
    "Subtitle": (11, False, False, 0, 3),
    "Heading 1": (14, True, False, 18, 6),
    "Heading 2": (12, True, False, 14, 4),
    "Heading 3": (11, True, True, 10, 4),
    "Caption": (11, False, False, 8, 4),
    "Note": (10, False, False, 4, 6),
    "Table Text": (10, False, False, 2, 2),
    "Small Table Text": (8, False, False, 2, 2),
    "Source Code": (9, False, False, 0, 6),
    "Bibliography": (11, False, False, 0, 4),
}


def element(name: str, **attributes: object) -> Any:
    """A WordprocessingML element that python-docx has no call for."""
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): str(v) for key, v in attributes.items()})


def add_field(paragraph: Any, code: str, shown: str) -> Any:
    """A number that Word keeps up to date. Gives the run that shows it."""
    field, run = element("fldSimple", instr=code), paragraph.add_run(shown)
    field.append(run.element)
    paragraph._p.append(field)
    return run


def blank_document(title: str) -> Document:
    document = docx.Document()
    for name, settings in _STYLES.items():
        _restyle(document, name, *settings)
    styles = document.styles
    styles["Source Code"].font.name = MONOSPACE
    styles["Caption"].paragraph_format.keep_with_next = True
    for name in ("Table Text", "Small Table Text"):
        styles[name].paragraph_format.line_spacing = 1
    hanging = styles["Bibliography"].paragraph_format
    hanging.left_indent, hanging.first_line_indent = Inches(0.5), Inches(-0.5)

    section = document.sections[0]
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = Mm(25)
    header = section.header.paragraphs[0]
    header.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    add_field(header, "PAGE", "1")

    # python-docx starts from a document of Word 2010, which opens in "Compatibility Mode".
    for mode in document.settings.element.xpath('.//*[@w:name="compatibilityMode"]'):
        mode.set(qn("w:val"), "15")
    # Its zoom lacks the percentage that the standard requires.
    for zoom in document.settings.element.xpath("./w:zoom"):
        zoom.set(qn("w:percent"), "100")
    about = document.core_properties
    about.title, about.author, about.comments = title[:255], GENERATOR, ""
    about.created = about.modified = datetime(1980, 1, 1, tzinfo=UTC)
    return document


def turn_page(document: Document, sideways: bool) -> int:
    """Start a section in landscape or portrait. Gives the width of its text."""
    section = document.add_section()
    section.orientation = WD_ORIENT.LANDSCAPE if sideways else WD_ORIENT.PORTRAIT
    width, height = (297, 210) if sideways else (210, 297)
    section.page_width, section.page_height = Mm(width), Mm(height)
    margin = 18 if sideways else 25
    section.left_margin = section.right_margin = Mm(margin)
    section.top_margin = section.bottom_margin = Mm(margin)
    return Mm(width - 2 * margin)


def _restyle(
    document: Document, name: str, size: int, bold: bool, italic: bool, before: int, after: int
) -> None:
    if name not in document.styles:
        document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles[
            "Normal"
        ]
    style = document.styles[name]
    # The theme's fonts, colours and rules would win over ours.
    for part in style.element.xpath("w:rPr | w:pPr/w:pBdr"):
        part.getparent().remove(part)
    font, spacing = style.font, style.paragraph_format
    font.name, font.size, font.bold, font.italic = "Times New Roman", Pt(size), bold, italic
    spacing.space_before, spacing.space_after = Pt(before), Pt(after)
