import subprocess
import sys

import pytest

from bestofk.app.workflows.quick_check import read_scores

CLAIM = ("--n", 400, "--k", 60)


def test_a_few_lines_end_with_a_sentence_to_quote(cli, workspace_path):
    lines = cli("check", "--score", 95.6, "--baseline", 95, *CLAIM).out.strip().splitlines()
    assert len(lines) <= 9
    assert lines[0].startswith("Within luck")
    assert all(part in lines[-1] for part in ("95.6%", "60", "400", "0.6 points"))
    assert not workspace_path.exists()


@pytest.mark.parametrize("score", ["0.956", "95.6%", "95,6"])
@pytest.mark.parametrize("baseline", ["0.95", "95", "95%"])
def test_fractions_and_percents_mean_the_same(cli, score, baseline):
    plain = cli("check", "--score", 95.6, "--baseline", 95, *CLAIM).out
    assert cli("check", "--score", score, "--baseline", baseline, *CLAIM).out == plain


@pytest.mark.parametrize(
    ("score", "baseline", "expected"),
    [
        ("1.8", "0.9", (1.8, 0.9, "percent")),
        ("0.9", "1.8", (0.9, 1.8, "percent")),
        ("0.9", "0.8", (0.9, 0.8, "fraction")),
        ("0.9%", "0.8", (0.9, 0.8, "percent")),
        ("0.02", "0.9", (0.02, 0.9, "fraction")),
        ("0.9", "0.01", (0.9, 0.01, "fraction")),
    ],
)
def test_small_percentages_are_not_taken_for_fractions(score, baseline, expected):
    typed = read_scores(score, baseline, counted=True)
    assert (typed.score, typed.baseline, typed.scale) == expected


def test_a_standard_error_serves_any_metric(cli):
    audit = cli("check", "--score", 1310, "--baseline", 1250, "--se", 5, "--k", 9, "--json").json
    assert (audit["verdict"], audit["margin"]) == ("holds", 60)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--score 120 --n 400 --k 5", "120"),
        ("--score 120% --se 1 --k 5", "120"),
        ("--score nan --n 400 --k 5", "not a number"),
        ("--score 95 --n 0 --k 5", "n is 0"),
        ("--score 95 --n 400 --k 0", "k is 0"),
        ("--score 95 --se -1 --k 5", "se is -1"),
        ("--score 95 --k 5", "--n"),
        ("--score 95.6% --baseline 0.95 --se 0.01 --k 5", "unit of the noise"),
    ],
)
def test_bad_figures_are_refused_by_cause(cli, flags, cause):
    outcome = cli("check", *flags.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err


def test_check_loads_nothing_heavy():
    # Typer may load pydantic by itself, so look for our own models instead.
    heavy = (
        "duckdb",
        "pandas",
        "bestofk.data.claims",
        "scipy.stats",
        "dash",
        "httpx",
        "matplotlib",
    )
    code = (
        "import sys; from bestofk.app.cli import run;"
        "assert run('check --score 95.6 --n 400 --k 60 --baseline 95'.split()) == 0;"
        f"print('loaded:', [name for name in {heavy} if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("loaded: []\n")


@pytest.mark.parametrize(
    ("flags", "offered"),
    [("--score 10", False), ("--score 90", True), ("--score 90 --lower-is-better", False)],
)
def test_no_baseline_beyond_the_scale_is_suggested(cli, flags, offered):
    assert ("would hold over" in cli("check", "--n", 10, *flags.split()).out) == offered
