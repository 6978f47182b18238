"""The manual's commands run, its links lead somewhere, and it names every command."""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.compatibility.interface import commands
from tests.support import ROOT, need_extra

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    tokens = MarkdownIt().parse(page.read_text())
    return [token.content for token in tokens if token.type == "fence" and token.info == language]


@pytest.mark.parametrize("page", [one for one in PAGES if blocks(one, "sh")], ids=lambda p: p.name)
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    """`sh` blocks run in a copy of the examples; `console` blocks need a network or a server."""
    if page.name == "rescoring.md":
        need_extra("onnx", "onnxruntime")
    monkeypatch.chdir(shutil.copytree(ROOT / "docs" / "examples", tmp_path / "examples"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        if program == "bestofk":
            outcome = cli(*arguments)
            assert outcome.status == 0, f"{line}\n{outcome.err}"
        else:
            subprocess.run([program, *arguments], check=True, capture_output=True)


def test_the_readme_quotes_what_its_paper_gives(cli):
    quote = " ".join(re.findall(r"^> (.+)", (ROOT / "README.md").read_text(), re.MULTILINE))
    audit = cli("paper", ROOT / "docs" / "examples" / "lantern.tex", "--dry-run", "--json").json
    assert quote and quote in audit["paragraph"]


def test_the_library_example_runs(capsys):
    (example,) = blocks(ROOT / "docs" / "reference.md", "python")
    exec(example, {})
    assert capsys.readouterr().out.startswith("within_luck")


def test_the_claim_file_shown_is_the_one_that_runs():
    example = (ROOT / "docs" / "examples" / "claim.toml").read_text()
    assert example in blocks(ROOT / "docs" / "formats.md", "toml")


@each_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\(([^):]+)\)", page.read_text()):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            titles = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE)
            assert anchor in {
                re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in titles
            }


def test_every_command_has_help_and_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    for name, command in commands().items():
        assert command.help, name
        assert re.search(rf"`(bestofk )?({name}|{name.split()[-1]})\b", manual), name
        assert all(one.help for one in command.params if one.param_type_name == "option"), name


def test_ci_runs_the_readmes_test_command():
    command = ".venv/bin/pytest -q -n 2"
    assert command in (ROOT / "README.md").read_text()
    assert command in (ROOT / ".ci" / "run").read_text()
