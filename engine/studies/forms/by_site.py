"""A study from a file's sites: each on its own, and the usable ones together."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from ...data.cells import FromFile
from ...errors import InputError, refuse
from ...formatting import counted, series
from ...notes import Note
from ...spec.sources import ACROSS_SITES, FEWEST_RANDOM_SITES, AcrossSites, DataRules, Sited
from ...text import listing
from ..evidence import Evidence, T
from .form import Context, Form


class TableForm(Form):
    """A table of results. Of `plan.data` it inherits what does not concern participants' rows."""

    @property
    def table(self) -> Sited:
        table: Sited = getattr(self, self.key)
        return table

    def inherited(self, planned: DataRules) -> set[str]:
        return (planned.model_fields_set - self.table.model_fields_set) & set(ACROSS_SITES)


def by_site(
    parts: Mapping[str, T],
    alone: Callable[[T], Evidence],
    together: Callable[[list[T]], Evidence],
    two_each: bool = False,
) -> Evidence:
    """A file without sites has one part, with no name.

    A new study's sites need `two_each` in every group, since each has an effect of its own. An
    original's are only added up, and a lock's fingerprint holds their sum.
    """
    if "" in parts:
        return alone(parts[""])
    sites, left_out = {}, {}
    for site, part in parts.items():
        try:
            sites[site] = _with_two_each(alone(part)) if two_each else alone(part)
        except InputError as error:
            left_out[site] = error.problems[0].published
    if not sites:
        reasons = listing((f"{site}: {why}" for site, why in left_out.items()), most=3)
        raise refuse("no site can be analysed", f"{reasons}.", "site")
    # In a fixed order, so that the order of the file's rows cannot change a sum.
    whole = together([parts[site] for site in sorted(sites)])
    return replace(whole, sites=sites, file=replace(whole.file, left_out=left_out))


def _with_two_each(site: Evidence) -> Evidence:
    if few := [name for name, n in zip(site.names, site.n, strict=True) if n < 2]:
        raise refuse(f"it has only one participant in {series(few)}", "Check group and where.")
    return site


def from_file(evidence: Evidence, file: FromFile, *notes: Note) -> Evidence:
    """The study with what its file's reader reported, and these notes on its analysis."""
    left_out = file.bad_sites | evidence.file.left_out
    own = replace(evidence.file, source=file.provenance, left_out=left_out)
    return replace(evidence, notes=(*file.notes, *notes, *evidence.notes), file=own)


def random_or_fixed(study: Evidence, source: Sited, context: Context) -> Evidence:
    """The study with how its sites are taken. Only a new study's are random by default."""
    assert study.file.source
    count = len(study.sites)
    for key in ACROSS_SITES:
        if getattr(source, key) and not count:
            raise refuse(f"'{key}' needs sites", "Name their column under 'site'.", key)
    if not count:
        return study
    if source.across_sites == "random" and count < 2:
        message = f"random sites need two or more, and this study has {counted(count, 'site')}"
        raise refuse(message, "Check 'site' and 'where'.", "across_sites")
    default: AcrossSites = "random" if context.is_new and count >= FEWEST_RANDOM_SITES else "fixed"
    across_sites = source.across_sites or default
    provenance = replace(study.file.source, across_sites=across_sites)
    study = replace(study, file=replace(study.file, source=provenance))
    if not study.has_random_sites:
        return study
    is_sample = study.kind.has_groups and study.has_raw_units
    note = Note.of(
        "sites_random", sites=count, has_groups=is_sample, has_model=bool(study.file.model)
    )
    return replace(study, notes=(*(x for x in study.notes if x.code != "sites_pooled"), note))
