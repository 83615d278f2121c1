"""The design of each study's comparison: asked for if it is open, and refused if they differ."""

from ...errors import Answer, InputError, Problem, refuse
from ...published.design_words import ADJUSTED, BETWEEN, MIXED, ONE_SAMPLE, PAIRED
from ...published.implied import design_of, is_of_a_model, too_small_d
from ..contrast import Contrast
from ..evidence import Evidence

_IN_WORDS = {
    BETWEEN: "compares separate groups",
    PAIRED: "is paired or of one sample",
    ADJUSTED: "is adjusted for covariates",
    MIXED: "measures its groups more than once",
}
_LABELS = {
    BETWEEN: "Separate groups, with no covariates",
    PAIRED: "The same people in each condition",
    ONE_SAMPLE: "One group against a value",
    ADJUSTED: "Separate groups, adjusted for covariates",
    MIXED: "A mixed model, or groups that were each measured more than once",
}


def design_for(study: Evidence, claim: Contrast | None) -> str | None:
    """The design of the study's comparison, or None if it is unknown. One sample is paired."""
    if study.published:
        design = design_of(study.published.converted, max(len(claim.used), 2) if claim else 2)
        return PAIRED if design == ONE_SAMPLE else design
    layout = study.study.design.of_participants
    if claim is None or not layout.has_groups:
        return None
    used = claim.over(study.names) != 0
    if used.sum() < 2:
        return PAIRED
    if not claim.is_difference:
        return None
    if layout.cells is None:
        return ADJUSTED if study.file.model and study.file.model.method == "ancova" else BETWEEN
    if len(set(layout.cells.group[used])) == 1:
        return PAIRED
    return BETWEEN if len(set(layout.cells.condition[used])) == 1 else MIXED


def ask_if_open(study: Evidence, claim: Contrast) -> None:
    """A t or F gives a d only by its design. Problems have paths from `statistic` on."""
    if not (study.published and study.published.needs_design) or design_for(study, claim):
        return
    result, cells = study.published.converted, len(claim.used)
    designs = [BETWEEN, PAIRED, ADJUSTED if cells > 1 else ONE_SAMPLE]
    designs += [MIXED] if cells > 2 or is_of_a_model(result) or result.df % 1 else []
    if too_small_d(result):
        designs.remove(BETWEEN)
    answers = tuple(Answer(_LABELS[design], ("design",), design) for design in designs)
    message = f"the effect that {result.lead} stands for depends on the design, which is not given"
    hint = f"{_misfit_in_words(study)} What did this test compare?".strip()
    raise InputError(Problem(message, hint, answers=(*answers, *_the_printed_d(study, claim))))


def refuse_misfit_d(study: Evidence, claim: Contrast) -> None:
    if evidence := _misfit_in_words(study):
        assert study.published
        if study.published.converted.df % 1:
            message = "Welch's df do not tell how large the groups were"
            raise refuse(message, "Give their sizes, as in n: {a: 20, b: 60}.", "n")
        hint = "Check the design and the numbers."
        answers = _the_printed_d(study, claim)
        raise InputError(Problem(f"{evidence[0].lower()}{evidence[1:-1]}", hint, answers=answers))


def _misfit_in_words(study: Evidence) -> str:
    d = too_small_d(study.published.converted) if study.published else None
    return f"The printed {d} is too small for this test to be of separate groups." if d else ""


def _the_printed_d(study: Evidence, claim: Contrast) -> tuple[Answer, ...]:
    """A paired study's d in SDs of the scores is on the scale of a d between groups."""
    assert study.published
    result = study.published.converted
    if not (d := too_small_d(result)) or not claim.is_pair:
        return ()
    each = round(result.residual_df + 1)
    label = f"Use only {d}, in SDs of the scores, as if of two groups of {each}"
    return (Answer(label, (), {"test": str(d), "n": str(2 * each)}),)


def clash(original: Evidence, new: Evidence, claim: Contrast | None) -> InputError | None:
    """The refusal of two designs whose effects are not on one scale."""
    first, second = designs = [design_for(study, claim) for study in (original, new)]
    if first == second or first is None or second is None:
        return None
    # A model of trials or a change score can stand for any comparison but this.
    if MIXED in designs and not (BETWEEN in designs and claim and claim.is_interaction):
        return None
    adjusted = original if first == ADJUSTED else new
    if set(designs) == {ADJUSTED, BETWEEN} and not adjusted.published:
        # Its d is in the SDs of the outcome before adjustment.
        return None
    other = "the same covariates" if ADJUSTED in designs else "repeated measures"
    counted = any(study.kind.has_groups and not study.kind.has_sd for study in (original, new))
    plain = "count" if counted else "mean and SD"
    unadjusted = "ratio" if counted else "d in SDs of the scores"
    return refuse(
        f"the original {_IN_WORDS[first]} and the new study {_IN_WORDS[second]}, so their effects "
        "are not on one scale",
        f"Give each group's {plain} under 'groups' in both, or an unadjusted {unadjusted}. "
        f"Or analyse both with {other}, and say so: 'design', 'within' or 'covariates'.",
    )
