"""Numbers as APA style prints them, without letting rounding mislead."""

from math import ceil, floor, isinf, log10


def proportion(value: float, digits: int = 2, beside: float | None = None) -> str:
    """Such as .66, with more digits if fewer would hide which side of `beside` it is on."""
    if beside is not None and value != beside:
        while digits < 12 and (round(value, digits) - beside) * (value - beside) <= 0:
            digits += 1
    return _signed(f"{value:.{digits}f}").replace("0.", ".", 1)


def level(value: float) -> str:
    """A threshold that the user chose, such as .05 or .005, in full."""
    digits = next((d for d in range(2, 8) if round(value, d) == value), 8)
    return proportion(value, digits)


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
    digits = 3 if p >= 0.001 or p <= 0 else 1 - floor(log10(p))
    if is_bound:
        return f"< {proportion(ceil(p * 10**digits) / 10**digits, digits)}"
    return chance(p, digits, alpha)


def equals(text: str) -> str:
    """What follows a symbol: "= .003", or "< .001" as it stands."""
    return text if text[0] in "<>" else f"= {text}"


def percent(value: float) -> str:
    if value < 0.001 or value > 0.999:
        return "under 0.1%" if value < 0.5 else "over 99.9%"
    return f"{100 * value:.{0 if 0.1 <= value < 0.99 else 1}f}%"


def number(value: float, scale: float = 1.0, digits: int = 2, beside: float | None = None) -> str:
    """A measurement, with as many decimals as a spread of `scale` calls for."""
    if isinf(value):
        return "∞" if value > 0 else "−∞"
    magnitude = floor(log10(scale)) if scale > 0 else 0
    if not -5 <= magnitude <= 11 or abs(value) >= 1e15:
        own = floor(log10(abs(value))) if value else magnitude
        return _signed(f"{value:.{min(max(own - magnitude, 0) + digits, 15)}e}") if value else "0"
    decimals = max(digits - 1 - magnitude, digits if magnitude < 2 else 0)
    if beside is not None and value != beside:
        while decimals < 15 and (round(value, decimals) - beside) * (value - beside) <= 0:
            decimals += 1
    return _signed(f"{value:,.{decimals}f}")


def plain(value: float) -> str:
    """A number that the user typed, or a count, without padding."""
    if value == int(value) and abs(value) < 1e15:
        return _signed(f"{int(value):,}")
    return _signed(f"{value:.10g}")


def series(items: list[str], conjunction: str = "and") -> str:
    """Such as "a, b and c"."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def _signed(text: str) -> str:
    if not any(digit in text for digit in "123456789"):
        return text.lstrip("-")
    return text.replace("-", "−")
