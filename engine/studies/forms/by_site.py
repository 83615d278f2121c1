"""A study from a file's sites: each on its own, and the usable ones together."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from ...errors import InputError, refuse
from ...text import listing
from ..evidence import Evidence, T


def by_site(
    parts: Mapping[str, T], alone: Callable[[T], Evidence], together: Callable[[list[T]], Evidence]
) -> Evidence:
    """A file without sites has one part, with no name."""
    if "" in parts:
        return alone(parts[""])
    sites, left_out = {}, {}
    for site, part in parts.items():
        try:
            sites[site] = alone(part)
        except InputError as error:
            left_out[site] = error.problems[0].published
    if not sites:
        reasons = listing((f"{site}: {why}" for site, why in left_out.items()), most=3)
        raise refuse("no site can be analysed", f"{reasons}.", "site")
    # In a fixed order, so that the order of the file's rows cannot change a sum.
    whole = together([parts[site] for site in sorted(sites)])
    return replace(whole, sites=sites, left_out=left_out)
