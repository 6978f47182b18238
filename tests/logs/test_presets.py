"""A new tool takes a header or signature and a plan, and no code of its own."""

import pytest

from bestofk.ingest import reading
from bestofk.ingest.logs.exports import Columns, Layout
from bestofk.ingest.logs.readers import Signature
from bestofk.ingest.logs.searches.run_tables import RunTable
from bestofk.ingest.sources.document import Document
from tests.logs.reading import column, names, read, write


def test_a_preset_reads_an_export(tmp_path, monkeypatch):
    plan = RunTable(
        ("job",), prefix="result:", own="job|phase", state="phase",
        states={"done": "complete", "lost": "failed"},
    )  # fmt: skip
    layout = Layout("lark", [Columns(("job", "result:.+"))], plan, "Job and result:...")
    monkeypatch.setattr(reading, "LAYOUTS", (*reading.LAYOUTS, layout))
    rows = "Job,Phase,depth,result:loss\na,done,2,0.4\nb,lost,3,\nc,done,4,0.3\n"
    results = read(write(tmp_path / "jobs.csv", f"Our sweep\n{rows}"))
    assert (results.format, results.tried, names(results, "failed")) == ("lark", 3, ["b"])
    assert column(results, "loss") == {"a": 0.4, "c": 0.3}
    assert results.tasks[0].lower_is_better
    assert results.candidates[0].attributes == {"depth": "2"}


@pytest.mark.parametrize(
    ("content", "fits"),
    [
        (b'{"job": 1, "phase": 2}', True),
        ('{"job": 1, "phase": 2}'.encode("utf-16"), True),
        (b'{"job": {"phase": 2}}', False),
        (b'{"job": 1, "phase": 2', False),
        (b'{"job": 1, "phase": 2}\n{"job": 2, "phase": 2}\n', False),
        (b'"job","phase"\n1,2\n', False),
    ],
)
def test_keys_are_those_of_one_whole_object(content, fits):
    assert Signature(keys=("job", "phase")).fits(Document("log", "log", content)) is fits
