import pytest

from replicheck.data.replications import read_replications
from replicheck.data.steps.participants import read_participants, summarise
from replicheck.data.summary_table import read_summaries
from replicheck.errors import InputError
from replicheck.spec.sources import ForEach, RawData, SummaryTable


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file and give its name. None stands for `file` in the keys."""

    def save(content, name="study.csv"):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return save


@pytest.fixture
def raw(tmp_path, save):
    def raw(content, groups=None, **keys):
        keys = {"file": save(content), "outcome": "y", "group": "g"} | keys
        return summarise(read_participants(RawData.read(keys), tmp_path.joinpath, groups))

    return raw


@pytest.fixture
def summaries(tmp_path, save):
    def summaries(content, known=None, **keys):
        source = SummaryTable.read({"file": save(content)} | keys)
        return read_summaries(source, tmp_path.joinpath, known)

    return summaries


@pytest.fixture
def rows(tmp_path, save):
    def rows(content, columns, **keys):
        return read_replications(
            ForEach.read({"file": save(content)} | keys), tmp_path.joinpath, columns
        )

    return rows


@pytest.fixture
def people(tmp_path, save):
    def people(content, groups=None, further=(), event=(), **keys):
        source = RawData.read({"file": save(content)} | keys)
        return read_participants(source, tmp_path.joinpath, groups, further, event)

    return people


@pytest.fixture
def asked():
    """The keys that each answer would set, if reading raises a question that matches `cause`."""

    def asked(cause, read, *args, **keys):
        with pytest.raises(InputError, match=cause) as caught:
            read(*args, **keys)
        return [{a.path[-1]: a.value} for a in caught.value.problems[0].answers]

    return asked
