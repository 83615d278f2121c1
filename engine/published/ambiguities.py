"""Questions about a result that can be read in two ways. Each answer is the text or a key."""

import re

from ..errors import Answer, InputError, Problem
from ..formatting import plain
from .design_words import BETWEEN
from .measures import MEAN_DIFFERENCE, Role
from .printed import Printed, Reported
from .sample import IS_A_MODEL, Sample


def ask_about_signs(printed: Printed) -> None:
    """A d or r is often printed without its sign, so only a negative one can be at odds."""
    test = next((term for term in printed.having(Role.TEST) if term.measure.signed), None)
    if test is None or not test.is_exact:
        return
    for other in printed.having(Role.ESTIMATE, Role.DIFFERENCE, Role.ASSOCIATION):
        measure = other.measure
        if not other.is_exact or measure.ratio or measure == MEAN_DIFFERENCE:
            continue
        if other.number * test.number < 0 and (measure.role == Role.ESTIMATE or other.number < 0):
            answers = tuple(
                Answer(f"The sign of {right} is right", ("test",), _agreeing(printed, right, wrong))
                for right, wrong in ((other, test), (test, other))
            )
            message = f"{other} and {test} have opposite signs"
            hint = "Which way does the effect go?"
            raise InputError(Problem(message, hint, span=other.span, answers=answers))


def _agreeing(printed: Printed, right: Reported, wrong: Reported) -> str:
    """The text with the wrong sign turned round. An interval would not turn with it."""
    assert right.span and wrong.span
    if wrong.interval:
        return printed.typed[slice(*right.span)]
    start, end = wrong.span
    name = re.sub(r"[^\w)\]}=:]*[\d.]+$", "", printed.typed[start:end])
    return f"{printed.typed[:start]}{name} {-wrong.number}{printed.typed[end:]}"


def ask_about_df(printed: Printed, sample: Sample) -> None:
    # Papers also print t(1,202) for 202 df, as if it were an F. With n, the reading is settled.
    df = printed.df[0] if len(printed.df) == 1 else 0
    if sample.n is None and 1000 <= df < 2000 and (typed := f"{df:,.0f}") in printed.typed:
        readings = f"{df:.0f}", f"{df - 1000:.0f}"
        answers = tuple(
            Answer(f"It has {x} df", ("test",), printed.typed.replace(typed, x, 1))
            for x in readings
        )
        message = f"this test has one df, which could be {' or '.join(readings)}"
        raise InputError(Problem(message, answers=answers))
    is_total = not sample.groups and sample.design in (None, BETWEEN)
    if is_total and sample.n and sample.df == 2 * sample.n - 2:
        n, total = f"{sample.n:.0f}", f"{2 * sample.n:.0f}"
        per_group = Answer(f"There are {n} people in each of two groups", ("n",), total)
        if printed.n:
            corrected = re.sub(rf"(?i)(n\s*=\s*){n}\b", rf"\g<1>{total}", printed.typed)
            per_group = Answer(per_group.label, ("test",), corrected)
        message = f"the test has {plain(sample.df)} df, which is more than {n} people give"
        answers = per_group, IS_A_MODEL
        raise InputError(Problem(message, "What does n count?", ("n",), answers=answers))
