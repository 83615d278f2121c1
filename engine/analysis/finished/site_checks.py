"""A multi-site study site by site: the check and the conclusion at each."""

from ... import progress
from ...result.sites import SiteResult, UntestedSite
from ...stats.fixed_sites import holm
from ...studies.evidence import Evidence
from ..claim_reading import why_inapplicable
from ..descriptives import count
from ..predictive_check import check_of, describe_check
from ..prepare import Question, Replication
from .concluding import conclude


def site_checks(
    replication: Replication, question: Question, new: Evidence
) -> list[SiteResult | UntestedSite]:
    key = replication.key_parts[question]
    checks, failed = {}, dict(new.file.left_out)
    for name, site in new.sites.items():
        progress.report("Testing each site")
        obstacles = (why_inapplicable(c, site, "site") for c in question.hypothesis.constraints)
        if obstacle := next(filter(None, obstacles), None):
            failed[name] = obstacle[0]
            continue
        checks[name] = describe_check(check_of(replication, question, site.study))
    adjusted = holm(
        [c.p_value or 0 for c in checks.values()],
        [bool(c.p_value_is_bound) for c in checks.values()],
    )
    tested = [
        SiteResult(
            site=name,
            n=count(new.sites[name].total_n),
            **dict(check),
            p_holm=p,
            p_holm_is_bound=is_bound,
            error=None,
        )
        for (name, check), (p, is_bound) in zip(checks.items(), adjusted, strict=True)
    ]
    for entry in tested:
        entry.conclusion = conclude(key, new.sites[entry.site], entry.decides)
    return [
        *tested,
        *(UntestedSite(site=name, verdict=None, error=why) for name, why in failed.items()),
    ]
