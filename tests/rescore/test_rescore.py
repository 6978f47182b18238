"""The two commands, through a scoring program of the user's."""

import os
import shlex
import subprocess
import sys

import pytest

from bestofk.app.workflows.claims import current_audit, load_case
from tests.rescore.making import item_scores, stored, tables


def test_score_stores_a_claim_with_items_and_checkpoints(bench, cli, workspace):
    audit = cli(*bench.score("--baseline", "fair", "--k", 20)).json
    assert (audit["evidence"], audit["baseline"]["name"]) == ("items", "fair")
    assert (audit["budget"]["k"], audit["budget"]["n"]) == (20, 40)
    places = load_case(workspace, "trial").claim.checkpoints
    assert places == {name: str(bench.folder / name) for name in ("good", "fair", "poor")}


def test_the_winner_and_runner_up_are_rescored_on_every_task(trial, cli, workspace):
    audit = cli(*trial.rescore("--tasks", "alpha.txt", "beta.txt", "--tasks", "gamma.txt")).json
    assert {call.split()[0] for call in trial.calls()} == {"good", "fair"}
    own = []
    for task in ("alpha", "beta", "gamma"):
        command = [*shlex.split(trial.command), "good", f"{task}.txt"]
        printed = [int(line[-1]) for line in subprocess.check_output(command, text=True).split()]
        assert item_scores(workspace, "trial")[task, "good"] == printed
        own += printed
    assert audit["heldout"]["tasks"] == ["alpha", "beta", "gamma"]
    assert audit["heldout"]["score"] == pytest.approx(sum(own) / 120)
    assert audit["heldout"]["status"] == "replicated"
    origins = {source["origin"] for source in audit["provenance"]["sources"]}
    assert {"alpha.txt", str(trial.folder / "good")} <= origins


def test_baselines_are_rescored_in_place_of_the_runner_up(bench, cli):
    cli(*bench.score("--baseline", "poor"))
    bench.calls()
    assert cli(*bench.rescore("--tasks", "alpha.txt")).status == 0
    assert bench.calls() == ["good alpha.txt", "poor alpha.txt"]


def test_no_job_runs_twice_even_from_another_place(trial, cli, workspace):
    first = cli(*trial.rescore("--tasks", "alpha.txt")).json
    trial.calls()
    assert cli(*trial.rescore("--tasks", "alpha.txt")).json["heldout"] == first["heldout"]
    assert len(stored(workspace, "audits")) == 2
    (trial.folder / "good").rename("moved=here")
    moved = cli(*trial.rescore("--tasks", "alpha.txt", "--checkpoint", "good=moved=here", "--all"))
    assert "1 to run, 2 already finished" in moved.err
    assert trial.calls() == ["poor alpha.txt"]


@pytest.mark.parametrize(("file", "runs"), [("good", 1), ("alpha.txt", 2), ("scorer.py", 2)])
def test_a_changed_checkpoint_task_or_script_runs_again(trial, cli, file, runs):
    cli(*trial.rescore("--tasks", "alpha.txt"))
    trial.calls()
    with (trial.folder / file).open("a") as stream:
        stream.write("\n")
    outcome = cli(*trial.rescore("--tasks", "alpha.txt"))
    assert len(trial.calls()) == runs
    assert ("differ from those behind its selection score" in outcome.err) == (file == "good")


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_a_killed_rescore_keeps_its_finished_jobs(trial, cli, workspace):
    arguments = trial.rescore("--tasks", "alpha.txt", "beta.txt")
    (trial.folder / "kill fair alpha.txt").touch()
    killed = subprocess.run([sys.executable, "-m", "bestofk.app", *arguments], capture_output=True)
    assert killed.returncode == -9
    assert trial.calls() == ["good alpha.txt", "good beta.txt", "fair alpha.txt"]
    assert current_audit(workspace, "trial").heldout is None
    assert cli(*arguments).json["heldout"]["tasks"] == ["alpha", "beta"]
    assert trial.calls() == ["fair alpha.txt", "fair beta.txt"]


def test_one_failing_candidate_stops_no_other_and_can_be_skipped(trial, cli, workspace):
    (trial.folder / "fail fair").touch()
    failed = cli(*trial.rescore("--tasks", "alpha.txt", "--all"))
    assert failed.status == 2
    assert "'fair' on 'alpha': the command ended with status 3" in failed.err
    assert current_audit(workspace, "trial").heldout is None
    trial.calls()
    audit = cli(*trial.rescore("--tasks", "alpha.txt", "--all", "--skip", "fair")).json
    assert [point["name"] for point in audit["heldout"]["points"]] == ["good", "poor"]
    assert trial.calls() == []


def test_tasks_that_chose_the_winner_are_refused_before_any_work(bench, cli):
    (bench.folder / "alpha.txt").rename("blimp_one.txt")
    (bench.folder / "beta.txt").rename("blimp_two.txt")
    cli(*bench.score("--tasks", "blimp_one.txt"))
    bench.calls()
    (bench.folder / "renamed.txt").write_bytes((bench.folder / "choose.txt").read_bytes())
    for task in ("choose.txt", "blimp_two.txt", "renamed.txt"):
        refused = cli(*bench.rescore("--tasks", "gamma.txt", task))
        assert (refused.status, "is not held out" in refused.err) == (2, True)
    assert bench.calls() == []


def test_others_stay_and_uneven_items_are_flagged_until_mended(trial, cli, workspace):
    cli(*trial.rescore("--tasks", "alpha.txt", "--all", "--limit", 10))
    outcome = cli(*trial.rescore("--tasks", "alpha.txt"))
    uneven = outcome.json
    assert "Note: Not every candidate was scored on the same items" in outcome.err
    sizes = {name: len(row) for (_, name), row in item_scores(workspace, "trial").items()}
    assert sizes == {"good": 40, "fair": 40, "poor": 10}
    assert any("same items" in finding["message"] for finding in uneven["findings"])
    even = cli(*trial.rescore("--tasks", "alpha.txt", "--all")).json
    assert not any("same items" in finding["message"] for finding in even["findings"])


def test_an_attached_table_keeps_its_units_and_its_other_cells(trial, cli, workspace):
    (trial.folder / "alpha.txt").rename("quiz.txt")
    table = "model,quiz,other\nGood,11,71\nfair,12,61\npoor,32.5,41\n"
    (trial.folder / "theirs.csv").write_text(table)
    assert cli("heldout", "trial", "--scores", "theirs.csv", "--n", 40).status == 0
    assert cli(*trial.rescore("--tasks", "quiz.txt")).json["heldout"]["n"] == 80
    (results,) = tables(workspace, "trial")
    cells = {(score.candidate, score.task): score.value for score in results.scores}
    assert (cells["poor", "quiz"], cells["good", "other"], len(cells)) == (32.5, 71, 6)
    assert cells["good", "quiz"] == pytest.approx(
        sum(item_scores(workspace, "trial")["quiz", "good"]) / 40
    )
    assert cells["good", "quiz"] > 70


def test_a_perturbed_copy_keeps_its_tasks_name(trial, cli):
    (trial.folder / "gamma.txt").rename("beta_typos.txt")
    arguments = ["--tasks", "alpha.txt", "beta.txt", "--perturbed"]
    stress = cli(*trial.rescore(*arguments, "typos=beta_typos.txt")).json["stress"][0]
    assert stress["task"] == "beta"
    assert [row["label"] for row in stress["rows"]] == ["unchanged", "typos"]
    assert "start its name" in cli(*trial.rescore(*arguments, "typos=choose.txt")).err


def test_a_claim_file_gives_checkpoints_but_never_a_command(bench, cli):
    folder = bench.folder / "paper"
    folder.mkdir()
    (folder / "table.csv").write_text("model,choose\ngood,0.9\nfair,0.6\n")
    claim = '[[tables]]\nsource = "table.csv"\n[noise]\nn = 40\n[checkpoints]\ngood = "../good"\n'
    (folder / "trial.toml").write_text(f'command = "x"\n{claim}')
    assert "command is not a key" in cli("audit", folder / "trial.toml").err
    (folder / "trial.toml").write_text(claim)
    cli("audit", folder / "trial.toml")
    outcome = cli(*bench.rescore("--tasks", "alpha.txt"))
    assert outcome.json["heldout"]["status"] == "inconclusive"
    assert "for want of a checkpoint: 'fair'" in outcome.err


def test_a_command_can_take_names_in_place_of_files(cli, here):
    (here / "table.csv").write_text("model,choose\nbig; one,0.9\nsmall,0.6\n")
    (here / "run.py").write_text(
        "import sys\nassert sys.argv[2] == 'piqa'\n"
        "for n in range(20): print({'big; one': 2.0, 'small': 3.0}[sys.argv[1]] + n / 19)"
    )
    cli("audit", "table.csv", "--n", 40, "--name", "names")
    command = f"'{sys.executable}' run.py {{candidate}}"
    arguments = ["rescore", "names", "--tasks", "piqa", "--json"]
    heldout = cli(*arguments, "--command", command, "--metric", "loss").json["heldout"]
    assert (heldout["score"], heldout["margin"]) == pytest.approx((2.5, 1.0))
    assert heldout["gap"] is None


def test_a_commands_small_losses_stay_losses_on_a_folder_of_items(cli, here):
    (here / "run.py").write_text(
        "import sys\nloss = float(open(sys.argv[1]).read()) + (sys.argv[2] != 'choose') / 20\n"
        "for n in range(20): print(loss + n % 2 / 10)"
    )
    for name, text in {"low": "0.2", "high": "0.4", "items/one": "x"}.items():
        (here / name).parent.mkdir(exist_ok=True)
        (here / name).write_text(text)
    flags = ["--command", f"'{sys.executable}' run.py", "--json", "--tasks"]
    cli("score", "--name", "x", "--checkpoint", "low", "high", "--metric", "loss", *flags, "choose")
    heldout = cli("rescore", "x", *flags, "items").json["heldout"]
    assert (heldout["margin"], heldout["gap"]) == pytest.approx((0.2, 0.05))
    (here / "items" / "one").write_text("y")
    assert "2 to run" in cli("rescore", "x", *flags, "items").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--tasks", "absent.jsonl"], "no such file"),
        (["--tasks", "alpha.txt", "./alpha.txt"], "2 tasks are named 'alpha'"),
        (["--tasks", "alpha.txt", "--checkpoint", "god=good"], "Did you mean 'good'"),
        (["--tasks", "alpha.txt", "--checkpoint", "good=nowhere"], "no such file or folder"),
        (["--tasks", "alpha.txt", "--checkpoint", "good=hf:.gpt2"], "hf:owner/name"),
        (["--tasks", "alpha.txt", "--skip", "good"], "cannot be left out"),
        (["--tasks", "alpha.txt", "--shift", "1"], "--perturbed"),
        (["--tasks", "alpha.txt", "--perturbed", "beta.txt"], "LABEL=FILE"),
        (["--tasks", "alpha.txt", "--image-shape", "8"], "28x28"),
        (["--tasks", "alpha.txt", "--limit", "0"], "--limit"),
    ],
)
def test_bad_flags_are_refused_before_any_work(trial, cli, arguments, message):
    outcome = cli(*trial.rescore(*arguments))
    assert (outcome.status, outcome.out, trial.calls()) == (2, "", [])
    assert message in outcome.err


def test_a_claim_with_no_checkpoints_says_how_to_give_them(bench, cli):
    outcome = cli("rescore", "genesys-350m", "--tasks", "alpha.txt", "--command", bench.command)
    assert outcome.status == 2
    assert "'Geogate'" in outcome.err and "--checkpoint NAME=WHERE" in outcome.err
