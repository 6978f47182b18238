"""No flag reaches a page or a report, and a remedy that a page names is a control on it.

The messages are taken from the source, so that one written later is held to this too.
"""

import ast
import re
from dataclasses import fields, replace
from functools import cache

import pytest

from bestofk.app.dashboard import reading_options
from bestofk.app.dashboard.pages.claims import editing, heldout
from bestofk.app.dashboard.pages.ledger import entry_forms, file_forms
from bestofk.app.dashboard.pages.new_audit import drafts, quick_check, reading
from bestofk.app.dashboard.pages.tracking import board, boards
from bestofk.app.dashboard.uploads import Given
from bestofk.app.remedies import reword, reworded
from bestofk.app.workflows import claims
from bestofk.data.options import ReadOptions
from bestofk.data.plans import TablePlan
from bestofk.ingest.sources.document import Document
from tests.dashboard.client import Client
from tests.dashboard.tables import SMALL, case_of
from tests.support import ROOT

FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
# A property in the style sheets of arXiv's HTML.
NO_FLAGS = {"--ltx-bg-color"}


@cache
def strings(path):
    """Every string but docstrings, if the file may name a flag. `X` is what is filled in."""
    source = path.read_text("utf-8")
    nodes = list(ast.walk(ast.parse(source))) if "--" in source else []
    inner = {id(one.value) for one in nodes if isinstance(one, ast.Expr)}
    inner |= {id(part) for one in nodes if isinstance(one, ast.JoinedStr) for part in one.values}
    found = []
    for node in nodes:
        if isinstance(node, ast.JoinedStr | ast.Constant) and id(node) not in inner:
            parts = node.values if isinstance(node, ast.JoinedStr) else [node]
            texts = (one.value if isinstance(one, ast.Constant) else "X" for one in parts)
            found.append("".join(text for text in texts if isinstance(text, str)))
    return found


def messages(*patterns):
    found = {pattern: list(ROOT.glob(pattern)) for pattern in patterns}
    assert all(found.values()), found
    return [text for paths in found.values() for path in paths for text in strings(path)]


def flags_in(*patterns):
    return {flag for message in messages(*patterns) for flag in FLAG.findall(message)} - NO_FLAGS


def test_no_message_keeps_a_flag_or_loses_its_cause():
    flagged = [
        one
        for one in messages(*(f"{top}/**/*.py" for top in ("app", "audits", "data", "ingest")))
        if FLAG.search(one) and " " in one
    ]
    assert len(flagged) > 50
    for message in flagged:
        worded = reword(message)
        assert not FLAG.search(re.sub("“.*?”", "", worded)), message
        assert worded.strip(" ."), message


def test_every_reading_option_has_a_control():
    assert {one.name for one in fields(ReadOptions)} - set(reading_options.OPTIONS) == {"plan"}
    typed = {"header_rows": "0", "column": "lr = 1 = setting\n\nF1=score ", "items": ["yes"]}
    options = reading_options.read_options(typed | {"lower_is_better": "no", "metric": " "})
    plan = TablePlan(header_rows=0, columns={"lr = 1": "setting", "F1": "score"})
    assert options == ReadOptions(items=True, lower_is_better=False, plan=plan)


READERS = (
    "ingest/formats/*.py",
    "ingest/tables/**/*.py",
    "ingest/logs/**/*.py",
    "ingest/reading.py",
    "ingest/cells.py",
    "ingest/sources/**/*.py",
)
AUDITS = (
    "audits/table/*.py",
    "audits/evidence/*.py",
    "audits/designs/*.py",
    "audits/wording/*.py",
    "audits/*.py",
)
# Readers name these for the claim that follows, and lm-eval's own flag for how it was run.
NOT_FOR_READING = {"--k", "--n", "--se", "--task", "--runs", "--ours", "--baseline", "--limit"}


@pytest.mark.parametrize(
    ("form", "patterns", "elsewhere"),
    [
        (reading.UNREAD, READERS, NOT_FOR_READING),
        (reading.FORM, READERS, {"--limit"}),
        (boards.FORM, (*READERS, "audits/tracking/*.py"), NOT_FOR_READING - {"--n", "--se"}),
        (file_forms.IMPORT, (*READERS, "app/workflows/ledger/importing.py"), NOT_FOR_READING),
        (file_forms.SPLIT, ("audits/ledger/splits.py",), set()),
        (heldout.FORM, ("audits/heldout/*.py",), {"--scores"}),
        # A stored claim is not read again.
        (editing.TABLE, AUDITS, {"--seed", "--plus-minus", "--candidates-in"}),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_form_offers_each_remedy_that_its_work_may_name(form, patterns, elsewhere):
    # On a page, rows are marked in the grid, and not picked by `--where`.
    assert flags_in(*patterns) - set(form.flags) - elsewhere <= {"--where"}


def test_each_control_that_a_form_names_is_on_its_page(workspace, cli, tmp_path):
    (tmp_path / "board.csv").write_text(SMALL)
    cli("track", "add", "undated", tmp_path / "board.csv")
    cli("ledger", "declare", "val", "--role", "selection")
    given = Given("paste", "table", [Document("table", "table", SMALL.encode())])
    client = Client(workspace)
    pages = {
        "/new": [quick_check.FORM],
        f"/new/{drafts.keep(drafts.Draft(given))}": [reading.FORM],
        "/claims/thornbury": [heldout.FORM],
        "/claims/thornbury/edit": [editing.TABLE],
        "/tracking": [boards.FORM],
        "/tracking/undated": [board.SETTINGS],
        "/ledger": [file_forms.IMPORT, file_forms.SPLIT, entry_forms.LOOK, entry_forms.CORRECTION],
    }
    for path, forms in pages.items():
        page = client.open(path)
        assert not FLAG.findall(re.sub("“.*?”", "", page)), path
        for label in (label for form in forms for label in form.flags.values()):
            assert re.search(rf'"(children|label|headerName)": "{re.escape(label)}', page), label


CONTROLS = {"--n": "Items", "--match": "Pairs"}


@pytest.mark.parametrize(
    ("message", "on_the_page", "in_a_report"),
    [
        (
            "It needs n (--n) or an error (--se).",
            "It needs n (“Items”) or an error.",
            "It needs n or an error.",
        ),
        ("It needs items (--n).", "It needs items.", "It needs items."),
        (
            "No name fits. Pair them with --match THEIRS=OURS. Nothing was stored.",
            "No name fits. Pair them with “Pairs”. Nothing was stored.",
            "No name fits. Nothing was stored.",
        ),
        (
            "n is unknown; give --n, or give --se.",
            "n is unknown; give “Items”.",
            "n is unknown.",
        ),
        ("'a --n 3' is odd. Run: bestofk audit x", "'a --n 3' is odd.", "'a --n 3' is odd."),
    ],
)
def test_a_flag_becomes_its_control_or_its_advice_goes(message, on_the_page, in_a_report):
    assert (reword(message, CONTROLS), reword(message)) == (on_the_page, in_a_report)


def test_a_report_loses_its_flags_and_keeps_names_that_look_like_them(cli, workspace, tmp_path):
    case = case_of("model,Riddles\nrun --seed 1,0.61\nrun --seed 2,0.72\n")
    warned = replace(case.results[0], warnings=("Sizes are rough. Give them (--n).",))
    audit = claims.add_case(workspace, replace(case, results=(warned,)), "test")
    assert "--n" in str(audit.to_dict())
    assert "run --seed 2" in reworded(audit).wording.sentence
    assert cli("report", audit.claim, "-o", tmp_path / "report.md").status == 0
    assert set(FLAG.findall((tmp_path / "report.md").read_text().replace("\\", ""))) == {"--seed"}
