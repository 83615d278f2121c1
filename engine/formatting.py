"""Numbers as APA style prints them, without letting rounding mislead."""

from collections.abc import Callable, Iterable
from math import ceil, floor, isclose, isinf, log10

from .text import listing

# A p-value is not spelt out further than this.
_SMALLEST_P = 1e-6


def proportion(value: float, digits: int = 2, beside: float | None = None) -> str:
    """Such as .66, with more digits if fewer would hide which side of `beside` it is on."""
    return _signed(f"{value:.{_telling(value, digits, beside)}f}").replace("0.", ".", 1)


def level(value: float) -> str:
    """A threshold that the user chose, such as .05 or .005, in full; a third of one is rounded."""
    if not isclose(round(value, 7), value):
        value = float(f"{value:.3g}")
    return proportion(value, typed_decimals([value], 2, 8))


def typed_decimals(values: Iterable[float], least: int, most: int) -> int:
    """The decimals that show all the values exactly, or `most` if they were never rounded."""
    values = list(values)
    exact = (d for d in range(least, most) if all(isclose(round(v, d), v) for v in values))
    return next(exact, most)


def chance(value: float, digits: int = 2, beside: float | None = None) -> str:
    """An estimated probability, which is never shown as certain or impossible."""
    step = 10.0**-digits
    if value < step / 2 and (beside is None or beside >= step):
        return f"< {proportion(step, digits)}"
    if value >= 1 - step / 2 and (beside is None or beside <= 1 - step):
        return f"> {proportion(1 - step, digits)}"
    return proportion(value, digits, beside)


def p_value(p: float, alpha: float = 0.05, is_bound: bool = False) -> str:
    """Such as .003, < .001 or 1.00."""
    if p == 1:
        return "1.00"
    if p < 0.001 <= alpha:
        return "< .001"
    if p < _SMALLEST_P:
        return f"< {proportion(_SMALLEST_P, 6)}"
    digits = 3 if p >= 0.001 or p <= 0 else 1 - floor(log10(p))
    if is_bound:
        return f"< {proportion(ceil(p * 10**digits) / 10**digits, digits)}"
    return chance(p, digits, alpha)


def unrounded(p: float, alpha: float | None = None) -> str:
    """A probability with all the digits worth having: .0326, .00312 or 2.41e-07."""
    if 0 < p < 0.001:
        return f"{p:.2e}"
    return proportion(p, 5 if p < 0.01 else 4, alpha)


def equals(text: str) -> str:
    """What follows a symbol: "= .003", or "< .001" as it stands."""
    return text if text[0] in "<>" else f"= {text}"


def percent(value: float) -> str:
    if value < 0.001 or value > 0.999:
        return "under 0.1%" if value < 0.5 else "over 99.9%"
    return f"{100 * value:.{0 if 0.1 <= value < 0.99 else 1}f}%"


def decimals(scale: float, digits: int = 2) -> int:
    """As many as show `digits` digits of a spread, and no fewer than that for a small one."""
    magnitude = floor(log10(scale)) if scale > 0 else 0
    return max(digits - 1 - magnitude, digits if magnitude < 2 else 0)


def number(
    value: float, scale: float = 1.0, digits: int = 2, beside: float | None = None, least: int = 0
) -> str:
    """A measurement, with as many decimals as a spread of `scale` calls for."""
    if isinf(value):
        return "∞" if value > 0 else "−∞"
    magnitude = floor(log10(scale)) if scale > 0 else 0
    if not -5 <= magnitude <= 11 or abs(value) >= 1e15:
        own = floor(log10(abs(value))) if value else magnitude
        return _signed(f"{value:.{min(max(own - magnitude, 0) + digits, 15)}e}") if value else "0"
    places = _telling(value, max(decimals(scale, digits), least), beside)
    return _signed(f"{value:,.{places}f}")


def plain(value: float) -> str:
    """A number that the user typed, or a count, without padding."""
    if value == int(value) and abs(value) < 1e15:
        return _signed(f"{int(value):,}")
    return _signed(f"{value:.10g}")


def weighted_sum(terms: Iterable[tuple[str, float]], digits: int = 10, times: str = " × ") -> str:
    """Such as "post − 0.5 × pre"."""
    text = ""
    for name, weight in terms:
        term = name if abs(weight) == 1 else f"{abs(weight):.{digits}g}{times}{name}"
        sign = "−" if weight < 0 else "+"
        text += f" {sign} {term}" if text else sign.strip("+") + term
    return text


def counted(count: float, one: str, many: str | None = None) -> str:
    """Such as "1 row" or "1,200 rows"."""
    return f"{plain(count)} {one if count == 1 else many or one + 's'}"


def series(items: Iterable[str], conjunction: str = "and", most: int | None = None) -> str:
    """Such as "a, b and c", or "a, b and 5 more" to keep to `most` items."""
    items = list(items)
    if most and len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} more"]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def sentence(text: str) -> str:
    """With a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


def _telling(value: float, places: int, beside: float | None) -> int:
    """Enough places that the rounded value stays on its own side of `beside`."""
    if beside is not None and value != beside:
        while places < 15 and (round(value, places) - beside) * (value - beside) <= 0:
            places += 1
    return places


def _signed(text: str) -> str:
    if not any(digit in text for digit in "123456789"):
        return text.lstrip("-")
    return text.replace("-", "−")


# What every template can use, a note's included.
FILTERS: dict[str, Callable[..., str]] = {
    function.__name__: function
    for function in (chance, counted, equals, level, listing, number, p_value, percent, plain)
} | {"proportion": proportion, "quoted": "“{}”".format, "sentence": sentence, "series": series}
