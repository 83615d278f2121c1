"""A stored result, refused if its parts are too damaged to compute with."""

from collections.abc import Iterable, Mapping
from typing import Self

from pydantic import model_validator

from .. import limits
from ..result.hypotheses import HypothesisResult, Matrices
from ..result.replication import ReplicationResult
from ..result.studies import Descriptives, StudyResult, Withheld

# Pooled sites add up their sizes.
_LARGEST_SIZE = 1000 * limits.SAMPLE_SIZE


class Record(ReplicationResult):
    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        _require(0 < self.alpha < 1 and 0 < self.target_power < 1, "α or power is out of range")
        _require(1 <= len(self.groups) <= limits.GROUPS, "it has too many groups, or none")
        _require(len(set(self.groups)) == len(self.groups), "a group is listed twice")
        _require(1 <= len(self.hypotheses) <= limits.HYPOTHESES, "too many hypotheses, or none")
        self._check_study("original", self.original)
        if self.new:
            self._check_study("new", self.new)
        for index, hypothesis in enumerate(self.hypotheses):
            self._check_matrices(f"hypotheses.{index}.matrices", hypothesis.matrices)
            self._check_hypothesis(f"hypotheses.{index}", hypothesis)
        return self

    @property
    def has_present_rule(self) -> bool:
        """The effects and conclusions of earlier versions rest on other tests."""
        return self.version not in ("0.1.0", "0.2.0")

    def _check_study(self, where: str, study: StudyResult) -> None:
        tables: list[Mapping[str, Descriptives | Withheld]] = [study.groups]
        tables += (study.sites or {}).values()
        tables += [study.combined] if study.combined else []
        for groups in tables:
            self._check_sizes(where, {name: x.n for name, x in groups.items()}, self.groups)
            for group in (x for x in groups.values() if isinstance(x, Descriptives)):
                _require(
                    group.sd is not None or self.design not in ("means", "repeated"),
                    f"{where} lacks an SD",
                )
                _require((group.sd or 0) >= 0, f"{where} has a negative SD")
                is_sane = max(abs(group.mean), group.sd or 0) <= 10 * limits.LARGEST_NUMBER
                _require(is_sane, f"{where} has a number that is too large")
        if study.covariance is not None or self.design != "means":
            designs = study.site_designs.values()
            for covariance in (study.covariance or [], *(site.covariance for site in designs)):
                is_square = _has_shape(covariance, len(self.groups), len(self.groups))
                _require(is_square, f"{where} needs a covariance with a row and column per group")
        if self.design == "repeated":
            _require(study.places.keys() == set(self.groups), f"{where} lacks a cell's place")

    def _check_sizes(self, where: str, sizes: Mapping[str, float], groups: list[str]) -> None:
        _require(sizes.keys() == set(groups), f"{where} does not have the listed groups")
        _require(all(1 <= n <= _LARGEST_SIZE for n in sizes.values()), f"{where} has a bad n")

    def _check_matrices(self, where: str, stored: Matrices) -> None:
        for rows, constants, kinds in (
            (stored.R, stored.r, stored.R_kind),
            (stored.S, stored.s, stored.S_kind),
        ):
            fits = _has_shape(rows, len(constants), len(self.groups)) and len(rows) == len(kinds)
            _require(fits, f"{where} needs a column per group, and a constant and kind per row")
            for row, kind in zip(rows, kinds, strict=True):
                _require(any(row), f"{where} has a row of zeros")
                is_pair = sum(map(bool, row)) == 2
                _require(kind != "d" or is_pair, f"{where} has a d that is not about two groups")
        count = len(stored.R) + len(stored.S)
        _require(1 <= count <= limits.CONSTRAINTS, f"{where} has too many rows, or none")

    def _check_hypothesis(self, where: str, hypothesis: HypothesisResult) -> None:
        plan, h_a = hypothesis.plan, hypothesis.h_a
        self._check_sizes(f"{where}.n", hypothesis.n, self.as_sampled.groups)
        _require(h_a.means.keys() == set(self.groups), f"{where}.h_a needs a mean for each group")
        _require(self.design != "means" or (h_a.sd or 0) > 0, f"{where}.h_a has no SD")
        _require(len(hypothesis.constraints) <= limits.CONSTRAINTS, f"{where} is too long")
        _require(bool(self.new or plan), f"{where} has neither a new study nor a plan")
        if plan:
            is_paired = (plan.smallest_n is None) == (plan.smallest_n_power is None)
            _require(is_paired, f"{where}.plan needs both smallest_n and its power, or neither")
            _require(0 <= (plan.smallest_n_power or 0) <= 1, f"{where}.plan has a bad power")
        if plan and plan.smallest_n is not None:
            self._check_sizes(f"{where}.plan", plan.smallest_n, self.as_sampled.groups)
        for test in (hypothesis, *hypothesis.tested_sites):
            has_p = {test.p_value is not None, test.p_value_se is not None} == {bool(self.new)}
            _require(has_p, f"{where} must have a p-value exactly when there is a new study")
            are_chances = all(0 <= x <= 1 for x in (test.p_value or 0, test.alpha0, test.power))
            _require(are_chances, f"{where} has a chance outside 0 to 1")
        if self.new and self.new.across_sites == "random":
            entries, sites = hypothesis.heterogeneity or [], set(self.new.sites or ())
            are_whole = all(set(e.sites) == sites and e.random_se and e.weights for e in entries)
            _require(bool(entries) and are_whole, f"{where} lacks the effects of its random sites")
        known = (self.new.sites if self.new else None) or {}
        are_known = all(site.site in known for site in hypothesis.tested_sites)
        _require(are_known, f"{where} tests a site that the new study does not have")


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)


def _has_shape(matrix: Iterable[list[float]], rows: int, columns: int) -> bool:
    return [len(row) for row in matrix] == [columns] * rows
