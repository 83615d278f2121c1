"""Running text: italics, bold, subscripts, links and line breaks."""

import re
from collections.abc import Iterable, Iterator

from bs4.element import NavigableString, PageElement, Tag
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.shared import Pt
from docx.text.paragraph import Paragraph

from .styles import MONOSPACE, element

_FONT_SETTINGS = {
    "i": "italic",
    "em": "italic",
    "b": "bold",
    "strong": "bold",
    "sub": "subscript",
    "sup": "superscript",
}
# Users' text can hold characters that XML cannot.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def clean(text: str) -> str:
    return re.sub(r"[ \t\r\n]+", " ", _NOT_XML.sub(" ", text))


def has_class(tag: Tag, *names: str) -> bool:
    return any(name in tag.get_attribute_list("class") for name in names)


def add_text(paragraph: Paragraph, nodes: Iterable[PageElement], italic: bool = False) -> None:
    """White space collapses as it does in a browser."""
    # What separates the next piece from the last one. None until there is a last one.
    gap: str | None = None
    for text, tags in _pieces(nodes, ()):
        if gap is not None and text[0] in " \n":
            gap = max(gap, text[0], key=["", " ", "\n"].index)
        if not text.strip(" \n"):
            continue
        if gap:
            paragraph.add_run(gap)
        _add_run(paragraph, text.strip(" "), tags, italic)
        gap = " " if text.endswith(" ") else ""


def lines_of(tag: Tag) -> list[str]:
    text = "".join(piece for piece, _ in _pieces(tag.children, ()))
    return [" ".join(line.split()) for line in text.split("\n")]


def _pieces(
    nodes: Iterable[PageElement], tags: tuple[Tag, ...]
) -> Iterator[tuple[str, tuple[Tag, ...]]]:
    """Each stretch of text with the tags around it. A line break is a piece of its own."""
    for node in nodes:
        if isinstance(node, Tag):
            if node.name in ("br", "p", "div", "li") or has_class(node, "source", "symbols"):
                yield "\n", ()
            yield from _pieces(node.children, (*tags, node))
        elif type(node) is NavigableString:
            keeps_lines = node.parent is not None and has_class(node.parent, "prose")
            for i, line in enumerate(node.split("\n") if keeps_lines else [node]):
                if i:
                    yield "\n", ()
                if line:
                    yield clean(line), tags


def _add_run(paragraph: Paragraph, text: str, tags: tuple[Tag, ...], italic: bool) -> None:
    run = paragraph.add_run(text)
    if italic:
        run.italic = True
    for tag in tags:
        if tag.name in _FONT_SETTINGS:
            setattr(run.font, _FONT_SETTINGS[tag.name], True)
        elif tag.name == "code":
            run.font.name = MONOSPACE
        elif has_class(tag, "source"):
            run.font.size = Pt(8)
        elif tag.name == "a" and not (target := str(tag.get("href", "#"))).startswith("#"):
            # `relate_to` looks through all earlier links, which an overview has thousands of.
            links, link = paragraph.part.rels, element("hyperlink")
            name = f"link{len(links)}"
            links.add_relationship(RELATIONSHIP_TYPE.HYPERLINK, target, name, is_external=True)
            link.set(qn("r:id"), name)
            run.underline = True
            link.append(run.element)
            paragraph._p.append(link)
