"""The independent route of `replicate verify`, as the oracle for the engine."""

import numpy as np
import pytest

import replicheck
from replicheck.verify.recompute import Oracle, recompute
from replicheck.verify.record import Record
from support import reference


@pytest.fixture(scope="session")
def cases():
    """The cases of checks.json by id."""
    return {case["id"]: case for case in reference("checks")["cases"]}


@pytest.fixture(scope="session")
def analyse():
    """A spec's result. An inconclusive one searches for a sample size, which is kept short."""
    return lambda spec: replicheck.run({"plan": {"max_n": 6}} | spec).to_dict()


@pytest.fixture
def oracle_for():
    def build(result):
        record = Record.model_validate(result)
        return Oracle(record, record.hypotheses[0], np.random.default_rng(1))

    return build


@pytest.fixture
def disagreements():
    def find(result, draws=2**15):
        sections = recompute(Record.model_validate(result), draws)
        return [finding for section in sections for finding in section.disagreements]

    return find
