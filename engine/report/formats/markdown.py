"""A page's text and tables as Markdown, in which users' text stays text."""

import re
import unicodedata
from typing import Any

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag
from markdownify import MarkdownConverter

# Only what Markdown or pandoc would act on, so that the source still reads well.
_SPECIAL = re.compile(r"[\\`*$|~@^]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[:{])|(?<=!)\[")
_BLOCK_START = re.compile(r"^\s*(?:\d+(?=[.)]\s)|(?=[#>]|[-+=](?:\s|[-=])))")
_LEFT_OUT = "head, nav, script, caption, .not-in-markdown, .only-on-screen"


class _Converter(MarkdownConverter):
    def convert_sub(self, el: Tag, text: str, parent_tags: Any) -> str:
        """As pandoc and Quarto write it. They drop HTML on the way to LaTeX."""
        return "~{}~".format(text.replace(" ", "\\ "))

    def convert_sup(self, el: Tag, text: str, parent_tags: Any) -> str:
        return "^{}^".format(text.replace(" ", "\\ "))

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        return ""

    def convert_figure(self, el: Tag, text: str, parent_tags: Any) -> str:
        """An image alone in its paragraph is a figure to pandoc, and its text the caption."""
        assert el.img is not None
        caption = re.sub(r"(?<!\\)[][]", r"\\\g<0>", text.strip())
        return f"\n\n![{caption}]({el.img['src']})\n\n"

    def escape(self, text: str, parent_tags: Any) -> str:
        text = re.sub(r"&(?=#?\w+;)", "&amp;", text)
        text = _SPECIAL.sub(r"\\\g<0>", re.sub(r"<(?=[\w/!?])", "&lt;", text))
        # TeX's fonts have no lowered digits, as in α₀.
        text = re.sub("[₀-₉]+", lambda low: f"~{unicodedata.normalize('NFKC', low[0])}~", text)
        # Nor do they have these marks, which only repeat the word after them.
        text = re.sub("^[✓✗] (?=Shown|Broken)", "", text)
        in_a_line = {"td", "th", "span", "b"} & set(parent_tags)
        return text if in_a_line else _BLOCK_START.sub(r"\g<0>\\", text)


def to_markdown(html: str) -> str:
    page = BeautifulSoup(html, "html.parser")
    for element in page.select(_LEFT_OUT):
        element.decompose()
    # Code spans cannot escape a table's bars, and names can hold backticks.
    for element in page.select("code"):
        element.unwrap()
    page.smooth()
    for text in page.find_all(string=True):
        if not text.find_parent("pre") and type(text) is NavigableString:
            text.replace_with(re.sub(r"[ \t\r\n]+", " ", text))
    converter = _Converter(heading_style="atx", bullets="-", autolinks=False)
    return re.sub(r"\n\s*\n", "\n\n", converter.convert_soup(page)).strip() + "\n"
