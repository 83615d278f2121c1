"""A page's headings, paragraphs, lists, figures and tables, in their order, as a .docx file."""

import base64
import io
import re
from collections import Counter
from itertools import groupby
from zipfile import ZipFile

from bs4 import BeautifulSoup
from bs4.element import NavigableString, PageElement, Tag
from docx.shared import Pt
from docx.text.paragraph import Paragraph

from ..zips import zipped
from .runs import add_text, clean, has_class
from .styles import TEXT_WIDTH, add_field, blank_document, turn_page
from .tables import add_table

_LEFT_OUT = "head, nav, script, [hidden], [aria-hidden], .only-in-markdown, .only-on-screen"
_BY_TAG = {"h1": "Title", "h2": "Heading 1", "h3": "Heading 2", "h4": "Heading 3"}
_BY_CLASS = {
    "kicker": "Subtitle",
    "byline": "Subtitle",
    "note": "Note",
    "reference": "Bibliography",
}
_BLOCKS = {
    *_BY_TAG,
    *("html", "body", "main", "header", "footer", "section", "div", "details", "summary"),
    *("p", "pre", "ul", "ol", "li", "dl", "dt", "dd", "table", "figure", "blockquote"),
}


def to_docx(html: str) -> bytes:
    """The page's pictures must be PNG data URLs."""
    page = BeautifulSoup(html, "html.parser")
    writer = _Writer(clean(page.title.get_text()) if page.title else "")
    for element in page.select(_LEFT_OUT):
        element.decompose()
    writer.add_children(page, "Normal")
    saved = io.BytesIO()
    writer.document.save(saved)
    with ZipFile(saved) as dated:
        return zipped({name: dated.read(name) for name in dated.namelist()})


class _Writer:
    def __init__(self, title: str) -> None:
        self.document = blank_document(title)
        self._numbers: Counter[str] = Counter()
        self._heading: list[PageElement] = []
        self._after_table = self._on_a_new_page = False
        self._width: int = TEXT_WIDTH

    def add_children(self, parent: Tag, style: str) -> None:
        """Text between blocks becomes a paragraph in `style`."""
        for is_block, group in groupby(parent.children, _is_block):
            nodes = list(group)
            if is_block:
                for node in nodes:
                    assert isinstance(node, Tag)
                    self._add_block(node, style)
            elif any(node.get_text().strip() for node in nodes):
                paragraph = self._paragraph(style)
                if has_class(parent, "lead-in", "kicker"):
                    paragraph.paragraph_format.keep_with_next = True
                add_text(paragraph, nodes)

    def _add_block(self, tag: Tag, style: str) -> None:
        if tag.name == "table":
            title = tag.caption.contents if tag.caption else self._heading
            add_text(self._caption("Table"), title, italic=True)
            add_table(self.document, tag, self._width)
            self._after_table = True
        elif tag.name == "section" and has_class(tag, "wide"):
            self._width = turn_page(self.document, sideways=True)
            self.add_children(tag, style)
            self._width = turn_page(self.document, sideways=False)
        elif tag.name == "section" and has_class(tag, "appendix"):
            self._on_a_new_page = True
            self.add_children(tag, style)
        elif tag.name == "figure":
            self._add_figure(tag)
        elif tag.name == "pre":
            lines = tag.get_text().strip("\n").split("\n")
            kept = (" " * (len(x) - len(x.lstrip())) + clean(x.lstrip()) for x in lines)
            self._paragraph("Source Code").add_run("\n".join(kept))
        elif tag.name == "li":
            self.add_children(tag, "List Bullet 2" if tag.find_parent("li") else "List Bullet")
        elif tag.name in _BY_TAG:
            self._heading = tag.contents
            self.add_children(tag, _BY_TAG[tag.name])
        else:
            own = (name for key, name in _BY_CLASS.items() if has_class(tag, key))
            self.add_children(tag, next(own, style))

    def _add_figure(self, figure: Tag) -> None:
        """A caption's first sentence is the title, and the rest a note below the picture."""
        title, note = _first_sentence(figure.figcaption.contents if figure.figcaption else [])
        add_text(self._caption("Figure"), title, italic=True)
        for image in figure.find_all("img"):
            png = io.BytesIO(base64.b64decode(str(image["src"]).partition(",")[2]))
            paragraph = self._paragraph("Normal")
            paragraph.paragraph_format.keep_with_next = bool(note)
            picture = paragraph.add_run().add_picture(png)
            if picture.width > TEXT_WIDTH:
                picture.height = picture.height * TEXT_WIDTH // picture.width
                picture.width = TEXT_WIDTH
            picture._inline.docPr.set("descr", clean(str(image.get("alt", ""))).strip())
        if note:
            paragraph = self._paragraph("Note")
            paragraph.add_run("Note. ").italic = True
            add_text(paragraph, note)

    def _caption(self, kind: str) -> Paragraph:
        """Such as "Table 2", in bold, and a new line for the title."""
        self._numbers[kind] += 1
        paragraph = self._paragraph("Caption")
        paragraph.add_run(f"{kind} ").bold = True
        add_field(paragraph, f"SEQ {kind} \\* ARABIC", str(self._numbers[kind])).bold = True
        paragraph.add_run("\n")
        return paragraph

    def _paragraph(self, style: str) -> Paragraph:
        paragraph = self.document.add_paragraph(style=style)
        if self._after_table and style in ("Normal", "List Bullet"):
            paragraph.paragraph_format.space_before = Pt(10)
        if self._on_a_new_page:
            paragraph.paragraph_format.page_break_before = True
        self._after_table = self._on_a_new_page = False
        return paragraph


def _is_block(node: PageElement) -> bool:
    return isinstance(node, Tag) and node.name in _BLOCKS


def _first_sentence(nodes: list[PageElement]) -> tuple[list[PageElement], list[PageElement]]:
    """That sentence without its full stop, and whatever follows it."""
    for index, node in enumerate(nodes):
        if isinstance(node, NavigableString) and (
            stop := re.search(r"(?<!et al)\.(\s+(?![a-z0-9])|$)", node)
        ):
            rest = [NavigableString(node[stop.end() :]), *nodes[index + 1 :]]
            has_rest = any(piece.get_text().strip() for piece in rest)
            return [*nodes[:index], NavigableString(node[: stop.start()])], rest if has_rest else []
    return nodes, []
