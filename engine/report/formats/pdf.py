"""HTML to PDF with WeasyPrint, fetching nothing and needing no installed font."""

import contextlib
import io
import logging
import os
import re
from collections.abc import Iterator
from functools import cache
from logging.handlers import BufferingHandler
from pathlib import Path
from threading import Lock
from typing import Any

from bs4 import BeautifulSoup
from bs4.element import NavigableString

from ...errors import refuse
from ...version import GENERATOR

_FACES = (
    ("Report Sans", "DejaVuSans", "normal", "normal"),
    ("Report Sans", "DejaVuSans-Bold", "bold", "normal"),
    ("Report Sans", "DejaVuSans-Oblique", "normal", "italic"),
    ("Report Sans", "DejaVuSans-BoldOblique", "bold", "italic"),
    ("Report Mono", "DejaVuSansMono", "normal", "normal"),
)
_INSTALL_PANGO = """\
The other formats do not need it. The easy way on any system is to install replicheck here:
  conda create -n replicheck -c conda-forge python pip weasyprint
  conda activate replicheck
Or install Pango itself:
  Debian, Ubuntu:  sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
  Fedora:          sudo dnf install pango
  macOS:           brew install pango
  Apple silicon:   the same, then: export DYLD_FALLBACK_LIBRARY_PATH=/opt/homebrew/lib
  Windows:         install MSYS2, then run: pacman -S mingw-w64-ucrt-x86_64-pango
Or open the HTML report in a browser and print it to PDF."""

_BARE_DECIMAL = re.compile(r"(?<![\w.])([±−]?\.[0-9]+)")
_ENDS_IN_A_SPACE = re.compile(r"\S[ \n]+\Z")
# In characters. A line that ends this much too early catches the eye.
_LONG_TEXT = 30

# The font configuration is shared, and Pango is not thread-safe.
_LOCK = Lock()


def to_pdf(html: str) -> bytes:
    with _LOCK:
        weasyprint, fonts, faces = _setup()
        # The fonts embedded in a PDF carry a date; fixing it makes a report repeat byte for byte.
        os.environ.setdefault("SOURCE_DATE_EPOCH", "0")
        fetcher = weasyprint.urls.URLFetcher(allowed_protocols={"data"})
        page = weasyprint.HTML(string=_for_line_breaking(html), url_fetcher=fetcher)
        with _warning_of_missing_glyphs():
            content: bytes = page.write_pdf(stylesheets=[faces], font_config=fonts)
        return content


@contextlib.contextmanager
def _warning_of_missing_glyphs() -> Iterator[None]:
    """WeasyPrint only logs, to no one, that it drew an empty box for a character."""
    log, records = logging.getLogger("weasyprint"), BufferingHandler(capacity=10**9)
    log.addHandler(records)
    try:
        yield
    finally:
        log.removeHandler(records)
    missing = {r.args[0] for r in records.buffer if ".notdef" in r.msg and type(r.args) is tuple}
    if missing:
        logging.getLogger(GENERATOR).warning(
            "The PDF shows empty boxes for %s. Install a font that has them, such as Noto.",
            " ".join(sorted(map(str, missing))[:20]),
        )


def _for_line_breaking(html: str) -> str:
    """Pango would end a line after the point of a number such as .05."""
    page = BeautifulSoup(html, "html.parser")
    for text in (page.body or page).find_all(string=_BARE_DECIMAL):
        if type(text) is NavigableString:
            pieces: list[Any] = _BARE_DECIMAL.split(text)
            for i in range(1, len(pieces), 2):
                pieces[i] = page.new_tag("span", style="white-space: nowrap", string=pieces[i])
            text.replace_with(*pieces)
    # If only its last space overruns the line, WeasyPrint breaks a text after its first word.
    for text in (page.body or page).find_all(string=_ENDS_IN_A_SPACE):
        is_long = type(text) is NavigableString and len(text) > _LONG_TEXT
        if is_long and text.next_sibling and text.parent and text.parent.name in ("p", "li"):
            text.replace_with(text.rstrip(" \n"), page.new_tag("span", string=" "))
    return str(page)


@cache
def _setup() -> tuple[Any, Any, Any]:
    import matplotlib

    try:
        # WeasyPrint prints its own advice before it fails.
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint
            from weasyprint.text.fonts import FontConfiguration
    except (OSError, ImportError):
        raise refuse("cannot write PDF: the Pango library is missing", _INSTALL_PANGO) from None
    folder = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
    rules = "".join(
        f'@font-face {{ font-family: "{family}"; font-weight: {weight}; font-style: {style};'
        f' src: url("{(folder / f"{file}.ttf").as_uri()}") }}'
        for family, file, weight, style in _FACES
    )
    fonts = FontConfiguration()
    fetcher = weasyprint.urls.URLFetcher(allowed_protocols={"file"})
    return weasyprint, fonts, weasyprint.CSS(string=rules, font_config=fonts, url_fetcher=fetcher)
