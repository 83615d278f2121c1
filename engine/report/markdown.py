"""A page's text and tables as Markdown, in which users' text stays text."""

import re
from typing import Any

from bs4 import BeautifulSoup
from markdownify import MarkdownConverter

_SPECIAL = re.compile(r"[\\`*_\[\]$|~@]|^(?:#|[-+>=](?=\s|[-=]))", re.MULTILINE)


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: Any) -> str:
        text = re.sub(r"&(?=#?\w+;)", "&amp;", text)
        return _SPECIAL.sub(r"\\\g<0>", re.sub(r"<(?=[\w/!?])", "&lt;", text))


def to_markdown(html: str) -> str:
    page = BeautifulSoup(html, "html.parser")
    for element in page.select("head, figure, nav, script, .not-in-markdown"):
        element.decompose()
    # Code spans cannot escape a table's bars, and names can hold backticks.
    for element in page.select("code"):
        element.unwrap()
    for text in page.find_all(string=True):
        if not text.find_parent("pre") and type(text).__name__ == "NavigableString":
            text.replace_with(re.sub(r"[ \t\r\n]+", " ", text))
    converter = _Converter(heading_style="atx", bullets="-", sub_symbol="<sub>", autolinks=False)
    return re.sub(r"\n\s*\n", "\n\n", converter.convert_soup(page)).strip() + "\n"
