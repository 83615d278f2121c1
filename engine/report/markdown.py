"""A page's text and tables as Markdown, in which users' text stays text."""

import re
from typing import Any

from bs4 import BeautifulSoup
from bs4.element import NavigableString
from markdownify import MarkdownConverter

# Only what Markdown or pandoc would act on, so that the source still reads well.
_SPECIAL = re.compile(r"[\\`*$|~@^]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[:{])|(?<=!)\[")
_BLOCK_START = re.compile(r"^\s*(?:\d+(?=[.)]\s)|(?=[#>]|[-+=](?:\s|[-=])))")


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: Any) -> str:
        text = re.sub(r"&(?=#?\w+;)", "&amp;", text)
        text = _SPECIAL.sub(r"\\\g<0>", re.sub(r"<(?=[\w/!?])", "&lt;", text))
        in_a_line = {"td", "th", "span", "b"} & set(parent_tags)
        return text if in_a_line else _BLOCK_START.sub(r"\g<0>\\", text)


def to_markdown(html: str) -> str:
    page = BeautifulSoup(html, "html.parser")
    for element in page.select("head, figure, nav, script, .not-in-markdown"):
        element.decompose()
    # Code spans cannot escape a table's bars, and names can hold backticks.
    for element in page.select("code"):
        element.unwrap()
    page.smooth()
    for text in page.find_all(string=True):
        if not text.find_parent("pre") and type(text) is NavigableString:
            text.replace_with(re.sub(r"[ \t\r\n]+", " ", text))
    converter = _Converter(heading_style="atx", bullets="-", sub_symbol="<sub>", autolinks=False)
    return re.sub(r"\n\s*\n", "\n\n", converter.convert_soup(page)).strip() + "\n"
