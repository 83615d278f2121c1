"""Bringing two studies to the same terms: those of the original, or one comparison's scale."""

from dataclasses import dataclass

from ...errors import InputError, refuse, within
from ...hypothesis.syntax import spell
from ...notes import Note
from ...published.design_words import ADJUSTED, BETWEEN, MIXED, PAIRED
from ...published.implied import is_of_a_model
from ...text import name_key
from ..contrast import Contrast
from ..evidence import Evidence, per_group
from ..kinds import CORRELATION, COUNTS, MEANS, RATIOS
from .conversion import (
    Conversion,
    as_dz,
    as_log_ratio,
    as_r,
    in_named_cells,
    printed_as_r,
    require_names,
)
from .same_design import ask_if_open, clash, design_for
from .signs import directed, orient_new
from .tabled import is_bare_table, orient_table, original_on_its_scale, table_in_terms_of
from .worked_back import in_cells, in_one_group, require_sizes


def in_terms_of(original: Evidence, new: Evidence, names_at: tuple[str, ...]) -> Evidence | None:
    """The new study with the original's names and order, or None if it is of another kind."""
    if is_bare_table(new):
        return table_in_terms_of(original, new)
    named = set(map(name_key, original.names))
    if new.file.model and new.kind.own_units and named <= set(map(name_key, new.names)):
        # A published estimate has its name only from the claim. The rest are adjusted for.
        new = new.in_order_of(original.names)
    if not _of_one_kind(original, new):
        return None
    if new.naming.anonymous or original.naming.anonymous:
        pairs = () if new.naming.anonymous else zip(original.names, new.names, strict=True)
        labels = {name: own for name, own in pairs if own != name}
        new = new.renamed(original.names).labelled(labels)
    with within(*names_at):
        per_group(dict.fromkeys(new.names), original.names, "results, or remove it there")
    new = new.in_order_of(original.names)
    if not (new.stands_alone or original.naming.anonymous):
        return new
    if new.kind.has_groups and not new.stands_alone:
        new = new.noting(Note.of("against_zero"))
    with within(new.form):
        if original.naming.contrast:
            require_sizes(new, original.naming.contrast)
        return _noting_design(original, directed(new, original))


@dataclass(frozen=True, eq=False)
class OnOneScale:
    """Two studies of different kinds, as the effect of one comparison."""

    original: Evidence
    new: Evidence
    # What was done to the original, for doing the same to an alternative. None if nothing was.
    conversion: Conversion | None


def on_one_scale(original: Evidence, new: Evidence, claim: Contrast) -> OnOneScale:
    """As d, dz or a ratio where both give one, or else as r. Paths run from the spec's top."""
    claim = original.naming.contrast or claim
    if is_bare_table(new):
        return _on_a_tables_scale(original, new, claim)
    # The stand-in name of a coefficient, b, may by chance be that of a group.
    same_sort = original.kind.has_groups == new.kind.has_groups
    in_new_names = same_sort and not new.stands_alone and not claim.lacking(new.names)
    if original.naming.anonymous and not original.naming.contrast and not in_new_names:
        return _without_names(original, new, claim)
    if not new.stands_alone:
        with within("h_rf"):
            require_names(new, claim.used, "new study")
    for role, study, other in (("original", original, new), ("new", new, original)):
        if other.kind.has_groups and (other.published is None or other.published.names):
            with within(role, study.form):
                ask_if_open(study, claim)
    with within("new", new.form):
        require_sizes(new, claim)
        if refusal := clash(original, new, claim):
            raise refusal
    typed, worked_back = _conversions(original, new, claim)
    conversion: Conversion | None = typed
    if original.naming.contrast:
        conversion = printed_as_r if worked_back is printed_as_r else None
    with within("h_rf"):
        before = conversion(original) if conversion else original
        after = new if new.stands_alone else typed(new)
    if original.naming.contrast:
        before = before.standing_for(claim)
    if new.stands_alone:
        with within("new", new.form):
            after = worked_back(new)
            sign = claim.over(after.names)[0] if len(after.names) == 2 else 1.0
            after = orient_new(after, claim, sign)
    if len(before.names) == 1:
        after = after.renamed(before.names).labelled(before.naming.labels)
    after = _noting_design(before, after.in_order_of(before.names))
    return OnOneScale(before, after, None if before.study is original.study else conversion)


def _on_a_tables_scale(original: Evidence, table: Evidence, claim: Contrast) -> OnOneScale:
    if table.kind.has_groups and len(claim.used) > 1:
        with within("original", original.form):
            ask_if_open(original, claim)
    with within("new", table.form):
        conversion = original_on_its_scale(original, table, claim)
        before = conversion(original) if conversion else original
        before = before.standing_for(claim) if original.naming.contrast else before
        after = orient_table(table, before, claim)
    return OnOneScale(before, after, None if before.study is original.study else conversion)


def _conversions(
    original: Evidence, new: Evidence, claim: Contrast
) -> tuple[Conversion, Conversion]:
    """How a study with names of its own gets to the comparison's scale, and how a result does."""
    studies = (original, new)
    designs = {design_for(study, claim) for study in studies}
    # An original that is still r is one whose plan was made for r.
    have_sds = original.kind.has_sd and (new.published.has_t if new.published else new.kind.has_sd)
    if have_sds and designs == {PAIRED}:
        return (lambda study: as_dz(study, claim)), in_one_group
    are_groups = all(study.published or study.kind.name == MEANS.name for study in studies)
    have_cells = have_sds and are_groups and not original.naming.contrast
    if have_cells and _are_between(original, new, claim):
        return (lambda study: in_named_cells(study, claim)), lambda study: in_cells(study, claim)
    if new.has_random_sites and claim.is_pair and all(x.kind == COUNTS for x in studies):
        return (lambda study: as_log_ratio(study, claim, RATIOS, True)), printed_as_r
    if new.file.mixed and new.file.mixed.is_logistic and claim.is_difference:
        is_odds_ratio = _symbol(original) == "OR"
        if is_odds_ratio or original.kind.name == COUNTS.name:
            scale = original.kind if is_odds_ratio else new.kind
            return (lambda study: as_log_ratio(study, claim, scale, True)), lambda study: study
    counts, ratio = studies if new.published else studies[::-1]
    if _symbol(ratio) in ("OR", "RR") and counts.kind.name == COUNTS.name and claim.is_difference:
        of_odds = _symbol(ratio) == "OR"
        return (lambda study: as_log_ratio(study, claim, ratio.kind, of_odds)), lambda study: study
    as_printed = _is_mixed_model(original)
    return (lambda study: as_r(study, claim, as_printed)), printed_as_r


def _is_mixed_model(study: Evidence) -> bool:
    """Whether it is a printed test whose error already holds that of stimuli or clusters."""
    if not study.published or (result := study.published.converted).sample.design != MIXED:
        return False
    return is_of_a_model(result) or bool((result.sample.df or 0) % 1)


def _symbol(study: Evidence) -> str | None:
    """The symbol of a published result, in which a log odds ratio counts as OR."""
    return study.published.measure.symbol.removeprefix("log ") if study.published else None


def _are_between(original: Evidence, new: Evidence, claim: Contrast) -> bool:
    """A fitted analysis of covariance counts, as its d is in the outcome's own SDs."""
    return all(
        design_for(study, claim) in ((BETWEEN,) if study.published else (BETWEEN, ADJUSTED))
        for study in (original, new)
    )


def _without_names(original: Evidence, new: Evidence, claim: Contrast) -> OnOneScale:
    """The claim is only the sign of the original's result, so both are r."""
    sizes = set(new.published.converted.sample.groups) if new.published else ()
    if len(new.names) > 1 and (not new.stands_alone or len(sizes) > 1):
        raise _needs_names(new)
    if not new.stands_alone and new.kind.has_groups and design_for(original, None) is None:
        raise _has_one_group(new)
    with within("original"):
        before = printed_as_r(original)
    with within("new", new.form):
        against_zero = None if new.stands_alone else Contrast(new.names, (1.0,), 0.0, "")
        if refusal := clash(original, new, against_zero):
            raise refusal
        after = _noting_design(before, directed(printed_as_r(new), before))
    return OnOneScale(before, after, printed_as_r if before.unconverted else None)


def _noting_design(original: Evidence, new: Evidence) -> Evidence:
    """The r of a test depends on its design as much as on the effect."""
    given = [study.unconverted.study if study.unconverted else study for study in (original, new)]
    are_correlations = all(
        x.published.measure.is_correlation if x.published else x.kind == CORRELATION for x in given
    )
    if new.kind != CORRELATION or are_correlations:
        return new
    return new.noting(Note.of("one_design_assumed"))


def _of_one_kind(original: Evidence, new: Evidence) -> bool:
    if original.kind.name != new.kind.name:
        return False
    if not (original.published or new.published):
        return True
    if original.published and new.published and clash(original, new, original.naming.contrast):
        return False
    if original.kind.own_units and not _in_one_unit(original, new):
        return False
    if new.stands_alone:
        # Two named groups against a third name is a slip, which the names' own check reports.
        return len(new.names) == len(original.names)
    if original.naming.contrast or len(new.names) != len(original.names):
        return False
    return len(new.names) == 1 or not original.naming.anonymous


def _in_one_unit(original: Evidence, new: Evidence) -> bool:
    """b is not β, nor OR HR. Typed or fitted estimates are taken to be unstandardised."""
    symbols = [s.published.measure.symbol for s in (original, new) if s.published]
    if any(s.file.model and s.kind.scale.name for s in (original, new)):
        symbols.append("OR")
    return len(set(symbols)) == 1 and (len(symbols) == 2 or symbols != ["β"])


def _needs_names(new: Evidence) -> InputError:
    first, second = new.names[:2]
    message = (
        "the new study has groups or estimates of its own, and the claim does not say which "
        "comparison of them the original's result is"
    )
    hint = (
        f"Claim what the original found, such as {spell(first)} > {spell(second)} or the reverse. "
        "Or give both studies in the same terms."
    )
    return refuse(message, hint, "h_rf")


def _has_one_group(new: Evidence) -> InputError:
    """Most often a file whose group column is not named yet. Its ratings would all be above 0."""
    give = "Name the column of its groups under 'group'." if new.file.source else "Give its groups."
    return refuse(
        "the new study has only one group, and the claim does not say what to compare it with",
        f"{give} If the original too tested one group against a value, claim that, as in "
        f"{spell(new.names[0])} > 0.",
        "new",
        new.form,
        *(["group"] if new.file.source else []),
    )
