"""The works that documents cite: citations in the text, and the list of those that a page used."""

import re
from dataclasses import dataclass
from functools import cache

import yaml
from markupsafe import Markup

from ...resources import packaged

_CITED = re.compile(r'<cite data-work="(\w+)">')


@dataclass(frozen=True, slots=True)
class Work:
    """An entry of templates/bibliography.yaml. One without a journal is a book."""

    key: str
    author: str
    year: str
    title: str
    journal: str = ""
    volume: str = ""
    number: str = ""
    pages: str = ""
    edition: str = ""
    publisher: str = ""
    doi: str = ""

    @property
    def authors(self) -> list[str]:
        return self.author.split(" and ")

    @property
    def apa_authors(self) -> str:
        *first, last = self.authors
        if not first:
            return f"{last.rstrip('.')}."
        if "others" in first:
            return f"{', '.join(first[:-1])}, … {last}"
        return f"{', '.join(first)}, & {last}"

    @property
    def apa_pages(self) -> str:
        return self.pages if "–" in self.pages else f"Article {self.pages}"

    @property
    def bibtex(self) -> str:
        # BibTeX allows "others" only at the end, and would split an organisation's name.
        names = self.authors[:-1] if "others" in self.authors else self.authors
        author = " and ".join(
            name if re.search(",|^others", name) else _kept(name) for name in names
        )
        # Styles put a title in lower case, but for what is in braces.
        title = re.sub(r"(?<!^)\b[A-Z]\w*|\b\w+[A-Z]\w*", lambda word: _kept(word[0]), self.title)
        fields = {
            "author": author,
            "title": re.sub(r"<sub>(\w+)</sub>", r"\\textsubscript{\1}", title),
        }
        for name in ("year", "journal", "volume", "number", "pages", "edition", "publisher", "doi"):
            fields[name] = getattr(self, name).replace("–", "--")
        lines = "".join(f"  {name} = {{{text}}},\n" for name, text in fields.items() if text)
        return f"@{'article' if self.journal else 'book'}{{{self.key},\n{lines}}}\n"


def cite(key: str, narrative: bool = False) -> Markup:
    """Such as "Patil et al., 2016" for use in brackets, or "Patil et al. (2016)" in a sentence."""
    work = works()[key]
    names = [author.partition(",")[0] for author in work.authors]
    if len(names) > 2:
        names = [f"{names[0]} et al."]
    if narrative:
        text = f"{' and '.join(names)} ({work.year})"
    else:
        text = f"{' & '.join(names)}, {work.year}"
    return Markup('<cite data-work="{}">{}</cite>').format(key, text)


def cited_in(html: str) -> list[Work]:
    """In the order of a reference list."""
    cited = [works()[key] for key in set(_CITED.findall(html))]
    return sorted(cited, key=lambda work: (work.author.casefold(), work.year))


def to_bibtex(html: str) -> str:
    return "\n".join(work.bibtex for work in cited_in(html))


@cache
def works() -> dict[str, Work]:
    text = (packaged("templates") / "bibliography.yaml").read_text(encoding="utf-8")
    # PyYAML may have been built without libyaml.
    entries = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    return {key: Work(key, **fields) for key, fields in entries.items()}


def _kept(text: str) -> str:
    return f"{{{text}}}"
