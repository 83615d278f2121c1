"""A group's typed SD or SE, held against its n."""

from ..errors import refuse


def require_spread_fits(n: int, spread: float, key: str) -> None:
    """Refuse an SD or SE, at `key`, that a group of n people cannot have or hardly ever has."""
    if n == 1 and spread:
        hint = "n counts the group's participants. For a group of one, leave the spread out."
        raise refuse(f"one participant has no {key.upper()}", hint, "n")
    if n > 1 and not spread:
        hint = "Check it. If it is only rounded to 0, or they all did, give a tiny one like 0.001."
        raise refuse(f"an {key.upper()} of 0 means that all {n:,} had the same score", hint, key)
