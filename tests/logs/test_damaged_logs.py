"""Logs as people re-save them read the same; damaged ones give records or a clear error."""

import json
import re
import unicodedata
from contextlib import suppress
from functools import reduce
from operator import getitem

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions
from bestofk.ingest.reading import LAYOUTS, READERS, read_documents
from bestofk.ingest.sources.document import Document
from tests.logs.reading import LOGS, check_consistent, read
from tests.logs.test_optuna import database

FILES = {
    path.relative_to(LOGS).as_posix(): path.read_text("utf-8")
    for path in sorted(LOGS.rglob("*.*"))
    if path.name != "params.json"
}
JSON_FILES = [name for name in FILES if ".json" in name]
TABLES = [name for name in FILES if name.endswith(".csv")]
FORMATS = [one.name for one in (*READERS, *LAYOUTS)]
ODD_VALUES = [
    None, True, 0, -1, 1e-320, 1e308, 10**400, float("nan"), "", "N/A", "\ud800", "9" * 5000,
    [], {}, [[]], [{}], {"value": {}}, ["quiz"],
]  # fmt: skip
ODD_CELLS = ["", "-1", "0", "nan", "1e99", "1e999", "9" * 30, "²", "x y z", "a - b", "0,5", "/"]
EXAMPLES = settings(max_examples=40)


def records_or_clear_error(name, content, **options):
    """Read a damaged file along with the sound ones of its folder."""
    folder = name.partition("/")[0]
    contents = {one: text.encode() for one, text in FILES.items() if one.startswith(f"{folder}/")}
    documents = [Document(one, one, body) for one, body in (contents | {name: content}).items()]
    with suppress(InputError):
        check_consistent(read_documents(documents, ReadOptions(**options)))


def places_in(value, path=()):
    inner = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value if isinstance(value, list) else ())
    )
    for key, one in inner:
        yield (*path, key)
        yield from places_in(one, (*path, key))


@pytest.mark.parametrize("name", JSON_FILES)
@EXAMPLES
@given(data=st.data())
def test_json_with_odd_or_missing_fields(name, data):
    is_lines = name.endswith((".jsonl", "result.json"))
    values = [
        json.loads(text) for text in (FILES[name].splitlines() if is_lines else [FILES[name]])
    ]
    *path, key = data.draw(st.sampled_from(list(places_in(values))))
    parent = reduce(getitem, path, values)
    if data.draw(st.booleans()):
        del parent[key]
    else:
        parent[key] = data.draw(st.sampled_from(ODD_VALUES))
    records_or_clear_error(name, "\n".join(map(json.dumps, values)).encode())


@pytest.mark.parametrize("name", [*TABLES, "lm_eval_console.md"])
@EXAMPLES
@given(data=st.data())
def test_tables_with_odd_cells(name, data):
    pieces = re.split(r"([,|\n])", FILES[name])
    for place in data.draw(st.lists(st.integers(0, len(pieces) // 2), min_size=1, max_size=3)):
        pieces[2 * place] = data.draw(st.sampled_from([*ODD_CELLS, *pieces[:20:2]]))
    records_or_clear_error(name, "".join(pieces).encode())


@settings(max_examples=300)
@given(name=st.sampled_from(list(FILES)), noise=st.binary(max_size=4), data=st.data())
def test_files_with_bytes_cut_or_changed(name, noise, data):
    content = FILES[name].encode()
    start = data.draw(st.integers(0, len(content)))
    end = data.draw(st.integers(start, len(content)))
    records_or_clear_error(name, content[:start] + noise + content[end:])


def test_databases_with_changed_bytes(tmp_path):
    content = database(tmp_path / "study.db").read_bytes()
    used = [place for place, byte in enumerate(content) if byte]

    @settings(max_examples=150)
    @given(place=st.sampled_from(used), byte=st.binary(min_size=1, max_size=1))
    def check(place, byte):
        records_or_clear_error("study.db", content[:place] + byte + content[place + 1 :])

    check()


@pytest.mark.parametrize("format_name", dict.fromkeys(FORMATS))
@pytest.mark.parametrize("content", ["model,acc\na,0.5\nb,0.6\n", '{"a": [1]}', "[1]"])
def test_a_format_forced_on_another_file_is_refused(format_name, content):
    with pytest.raises(InputError, match="other"):
        read_documents(
            [Document("other", "other", content.encode())], ReadOptions(format=format_name)
        )


@pytest.mark.parametrize("name", [name for name in JSON_FILES if not name.endswith("l")])
def test_a_cut_off_file_is_refused(name):
    content = FILES[name].encode()
    with pytest.raises(InputError, match="cut"):
        read_documents([Document(name, name, content[: len(content) * 2 // 3])])


RESAVED = {
    "utf-16": lambda text: text.encode("utf-16"),
    "cp1252 and crlf": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "title and empty rows": lambda text: ("Our sweep\n\n" + text.replace("\n", "\n\n")).encode(),
    "semicolons and decimal commas": lambda text: re.sub(
        r"(?<=\d)\.(?=\d+(?:[;\"\n]))", ",", text.replace(",", ";")
    ).encode(),
    "code fence": lambda text: f"```\n{text}```\n".encode(),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "totals": lambda text: (text + "Total" + ",1" * text.splitlines()[0].count(",")).encode(),
    "upper-case header": lambda text: re.sub(r"^.*", lambda head: head[0].upper(), text).encode(),
}


@pytest.mark.parametrize("change", RESAVED)
@pytest.mark.parametrize("name", TABLES)
def test_resaved_tables_read_the_same(tmp_path, name, change):
    def understood(results):
        statuses = [(one.name.casefold(), one.status) for one in results.candidates]
        return results.format, results.tried, statuses, [one.value for one in results.scores]

    path = tmp_path / name.rpartition("/")[2]
    path.write_bytes(RESAVED[change](FILES[name]))
    assert understood(read(path)) == understood(read(LOGS / name))
