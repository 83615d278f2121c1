"""The designs of a study at random sites, of which either the number or the size is to be found."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from functools import cached_property
from math import ceil

import numpy as np

from ... import limits
from ...hypothesis.matrices import Rows
from ..model import Design, Sizing
from .sampling_errors import typical


@dataclass(frozen=True, eq=False, kw_only=True)
class SiteSizing(Sizing):
    """Sites of one size. `max_n` holds for each, and every other size is that of all together."""

    # The SD of a comparison's true size between sites.
    tau: float
    # The number of sites or, if that is None, the size of each one's smallest group.
    count: int | None
    per_site: int
    fewest: int
    # The comparisons to which `tau` applies.
    claim: Rows | None = None

    @cached_property
    def one_site(self) -> Sizing:
        return Sizing(**{field.name: getattr(self, field.name) for field in fields(Sizing)})

    @property
    def smallest(self) -> int:
        if self.count is None:
            return self.fewest * self.per_site
        least = max(self.one_site.smallest, limits.SMALLEST_SITE)
        return self.count * min(least, self.one_site.largest)

    @property
    def largest(self) -> int:
        if self.count is None:
            return limits.PLANNED_SITES * self.per_site
        return self.count * self.one_site.largest

    def sites(self, n: int) -> int:
        """How many there are when the smallest group has `n` in all."""
        return self.count or ceil(n / self.per_site)

    def sizes(self, n: int) -> list[int]:
        at_each = ceil(n / self.count) if self.count else self.per_site
        return [self.sites(n) * size for size in self.one_site.sizes(at_each)]

    def design(self, sizes: list[int]) -> Design:
        """A site's effect has the variance v + τ², and the mean of k sites a k-th of that.

        Their standard error is never below the one that v alone gives. Of several comparisons,
        the one to which τ² adds most sets the factor for all.
        """
        sites = self.sites(min(sizes))
        site = self.one_site.design([ceil(size / sites) for size in sizes])
        if self.claim is None:
            return site.with_random_effects(site.covariance / sites, sites - 1)
        effects = typical(self.original, site).distances(replace(self.claim, b=0 * self.claim.b))
        # A mean's distance from zero is no effect, and adds nothing to its variance.
        v = np.where(self.claim.levels[:, None], effects.size_se**2, effects.size_variance)
        spread = self.original.scale * site.spread(self.claim.A)[:, None] / effects.unit
        total = v + self.tau**2
        # Large values of g get less weight, which costs a site about one of its participants.
        factors = total * (1 + 1 / effects.people) / spread**2
        design = site.with_random_effects(site.covariance * factors.max() / sites, sites - 1)
        least = np.sqrt(v / total).flat[factors.argmax()]
        return replace(design, least_error=float(least))
