"""Parts that should be alike are on one scale: files, sites, people, and the items of a score."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Floats, Indices
from ...errors import Answer, KeyPath, Problem
from ...formatting import plain, series
from ...spec.sources import DataRules
from ..derived.scoring import ItemScores
from ..table.columns import Column
from ..table.table import Table
from .answers import as_typed, ask_unless_confirmed
from .outlying import TOP_RATING

# Percentages and proportions differ by 100, and minutes and seconds by 60.
_OTHER_UNIT = 20
_FEWEST, _FEWEST_RATINGS = 5, 20
# Items run against the others if their correlation is below this, and this many SEs below 0.
_AGAINST, _CLEARLY = -0.2, 2.6


def by_size(column: Column, source: DataRules, rows: Indices) -> Indices:
    """1 in the `rows` above the last wide gap in the values, 0 under it, and -1 if not positive."""
    values = column.numbers(source.missing_codes)[0][rows]
    sizes = np.unique(values[values > 0])
    gaps = sizes[:-1][sizes[1:] > _OTHER_UNIT * sizes[:-1]]
    return np.where(values <= 0, -1, values > (gaps[-1] if len(gaps) else np.inf))


def ask_about_units(
    table: Table, source: DataRules, column: Column, rows: Indices, noun: str, part: Indices
) -> None:
    """Ask if a part is on another scale. `part` has the file, site or person of the `rows`."""
    values = column.numbers(source.missing_codes)[0][rows]
    # Labs of one study use the same ratings, but one person may stay at one end of them.
    odd, ranges = _unlike(values, part, TOP_RATING if noun in ("file", "site") else None)
    if odd:
        message = f"column '{column.name}' seems to be on another scale for this {noun}"
        hint = f"Its values run {ranges}. Correct them, or convert them under 'compute'."
        problem = table.problem(message, hint, int(rows[np.argmax(part == odd[0])]), column)
        ask_unless_confirmed(source, f"scale of {column.name}", "It is the same scale", problem)


def ask_about_columns(
    source: DataRules, columns: Sequence[Column], rows: Indices, path: KeyPath
) -> None:
    """Ask if the columns that the key at `path` adds up or compares are on different scales.

    Those that it compares are checked only for their units, since an effect may move ratings.
    """
    if len(columns) < 2 or any(column.position < 0 for column in columns):
        return
    values = np.concatenate([x.numbers(source.missing_codes)[0][rows] for x in columns])
    span = {"scores": 0, "compute": TOP_RATING}.get(str(path[0]))
    odd, ranges = _unlike(values, np.arange(len(columns)).repeat(len(rows)), span, are_items=True)
    if odd:
        others = "other columns" if span is None else "other items"
        message = f"'{columns[odd[0]].name}' seems to be on another scale than the {others}"
        hint = f"Its values run {ranges}. Convert it with 'recode' or 'compute'."
        problem = Problem(message, hint, path)
        ask_unless_confirmed(source, f"scale of {path[-1]}", "It is meant so", problem)


def ask_about_items(source: DataRules, scale: ItemScores, rows: Indices) -> None:
    answers, names = scale.answers[:, rows], [item.name for item in scale.items]
    path = ("scores", scale.name)
    if not scale.score.range:
        ask_about_columns(source, scale.items, rows, path)
    if against := [names[index] for index in _against(scale.complete(rows))]:
        turned = [x for x in names if (x in against) != (x in scale.reversed)]
        ends = scale.score.range or [np.nanmin(answers), np.nanmax(answers)]
        score = scale.score.model_dump(exclude_defaults=True) | {"reverse": turned, "range": ends}
        scores = {name: x.model_dump(exclude_defaults=True) for name, x in source.scores.items()}
        label = f"Turn round what is named, on a scale of {plain(ends[0])} to {plain(ends[1])}"
        answer = Answer(label, ("scores",), as_typed(scores | {scale.name: score}))
        verb = "runs" if len(against) == 1 else "run"
        message = f"in '{scale.name}', {series(against, most=8)} {verb} against the other items"
        problem = Problem(message, "Which items are reversed?", path, answers=(answer,))
        ask_unless_confirmed(source, f"direction in {scale.name}", "They are right so", problem)


def _unlike(
    values: Floats, part: Indices, span: float | None, are_items: bool = False
) -> tuple[list[int], str]:
    """The parts that are unlike the others, and in words how far the values of each kind run.

    Codes are compared only if all values together cover more than `span`.
    """
    known = ~np.isnan(values) & (part >= 0)
    if not known.any() or part.max() < 1:
        return [], ""
    values, part = values[known], part[known]
    parts = pd.Series(values).groupby(part).agg(["min", "max", "size"])
    parts = parts[(parts["size"] >= _FEWEST) & (parts["max"] > parts["min"])]
    if len(parts) < 2:
        return [], ""
    odd = _in_other_units(values, part, parts)
    if not odd and span is not None and np.ptp(values) > span:
        odd = _with_other_codes(values, part, parts, are_items)
    if not odd:
        return [], ""
    own, others = values[part == odd[0]], values[~np.isin(part, odd)]
    ends = (plain(x) for x in (own.min(), own.max(), others.min(), others.max()))
    return odd, "from {} to {}, and the others' from {} to {}".format(*ends)


def _in_other_units(values: Floats, part: Indices, parts: Any) -> list[int]:
    """The fewer of two kinds of `parts`, if all of the one kind are many times smaller."""
    reach = np.maximum(parts["max"], -parts["min"])
    if reach.max() <= _OTHER_UNIT * reach.min():
        return []
    sizes = pd.Series(np.abs(values[values != 0])).groupby(part[values != 0])
    usual = sizes.median()[parts.index].sort_values()
    upper = sizes.quantile(0.9)[usual.index].cummax()
    gaps = np.flatnonzero(usual.to_numpy()[1:] > _OTHER_UNIT * upper.to_numpy()[:-1])
    if not len(gaps):
        return []
    return list(min(usual.index[: gaps[0] + 1], usual.index[gaps[0] + 1 :], key=len))


def _with_other_codes(values: Floats, part: Indices, parts: Any, are_items: bool) -> list[int]:
    """The `parts` of which a third lies outside the usual part's ratings.

    Of items it is enough that codes leap out of those ratings, as in 1, 2, 3, 8, 9.
    """
    fewest = _FEWEST if are_items and np.ptp(values) > TOP_RATING else _FEWEST_RATINGS
    rated = parts[parts["size"] >= fewest].sort_values(["max", "min"])
    low, high = rated["min"].quantile(0.5, "lower"), rated["max"].quantile(0.5, "lower")
    if len(rated) < 2 or not 3 <= high - low < TOP_RATING or low % 1 or high % 1:
        return []
    outside = pd.Series((values < low) | (values > high)).groupby(part).mean()
    # An easy item may well use one point that the others leave out.
    beyond = rated[(rated["min"] < low - 1) | (rated["max"] > high + 1)]
    return [
        index
        for index in beyond.index
        if outside[index] > 1 / 3 or (are_items and _leaps(values[part == index], high))
    ]


def _leaps(values: Floats, high: float) -> bool:
    """Whether several values lie above `high`, and three unused points from the others."""
    above = values[values > high]
    below = values[values <= high].max(initial=-np.inf)
    return bool(len(above) >= _FEWEST and above.min() - below > 3)


def _against(answers: Floats) -> list[int]:
    """The smaller side of the first principal component, if it clearly opposes the larger."""
    if answers.shape[1] <= _FEWEST or len(varying := np.flatnonzero(np.ptp(answers, axis=1))) < 2:
        return []
    r = np.asarray(np.corrcoef(answers[varying]))
    loadings = np.linalg.eigh(r)[1][:, -1]
    fewer = loadings * loadings[0] < 0
    fewer = ~fewer if 2 * fewer.sum() > len(fewer) else fewer
    spread = np.sqrt(r[fewer][:, fewer].sum() * r[~fewer][:, ~fewer].sum())
    limit = min(_AGAINST, -_CLEARLY / np.sqrt(answers.shape[1] - 1))
    is_clear = r[fewer][:, ~fewer].sum() < limit * spread
    return np.asarray(varying)[fewer].tolist() if is_clear else []
