import json
import re
import subprocess
import sys
import threading

import pytest

from bestofk.app.workflows import claims
from bestofk.app.workflows.pull import list_recipes
from bestofk.data.atlas import listings
from tests.remote.server import Answer
from tests.remote.upstream import serve

RELEASED = [
    "genesys-population", "nas-bench-macro", "pythia-160m", "swebench-verified", "timm-imagenet",
]  # fmt: skip


def serve_made_up(server, recipe, files):
    """Serve made-up files in the folder that a recipe reads."""
    source = next(one for one in list_recipes() if one.id == recipe).tables[0].source
    name, commit, folder = re.fullmatch(r"github:(.+)@(\w+)/(.+)/.+", source).groups()
    server.add_repository(name, commit, {f"{folder}/{one}": files[one] for one in files})


def test_recipes_are_listed_and_pinned(cli):
    recipes = cli("pull", "--json").json
    assert [one["id"] for one in recipes] == sorted(listings(), key=lambda name: f"{name}.toml")
    assert set(RELEASED) <= set(listings())
    assert all(re.match(r"github:[^@]+@[0-9a-f]{40}/", one["sources"][0]) for one in recipes)
    assert "timm-imagenet" in cli("pull").out
    assert "Did you mean 'timm-imagenet'" in cli("pull", "tim-imagenet").err


def test_a_failed_pull_stores_nothing(cli, workspace):
    outcome = cli("pull", "swebench-verified")
    assert outcome.status == 2 and "404" in outcome.err
    assert not claims.is_claim(workspace, "swebench-verified")


def test_a_killed_pull_resumes_and_a_repeat_works_offline(server, cli, workspace):
    tasks = next(one for one in list_recipes() if one.id == "pythia-160m").fitness.tasks
    files = {}
    for step in range(130_000, 144_000, 1000):
        results = {task: {"acc": step / 3e5, "acc_stderr": 0.01} for task in tasks}
        config = {"model_args": f"pretrained=EleutherAI/pythia-v1.1-160m,revision=step{step}"}
        report = {"results": results, "versions": dict.fromkeys(tasks, 0), "config": config}
        files[f"step{step}.json"] = json.dumps(report).encode()
    serve_made_up(server, "pythia-160m", files)
    release, stuck = threading.Event(), threading.Barrier(9, timeout=120)
    downloads = sorted((path for path in server.routes if "/raw/" in path), reverse=True)
    for path in downloads[6:]:
        held = Answer(before=lambda: (stuck.wait(), release.wait()))
        server.routes[path] = [held, server.routes[path]]
    with subprocess.Popen([sys.executable, "-m", "bestofk.app", "pull", "pythia-160m"]) as process:
        try:
            stuck.wait()  # All eight connections hang, so the first six files are done.
        finally:
            process.kill()
    release.set()
    assert not claims.is_claim(workspace, "pythia-160m")

    server.requests.clear()
    audit = cli("pull", "pythia-160m", "--json").json
    assert sorted(server.asked(), reverse=True) == downloads[6:]
    stored = claims.get_entry(workspace, "pythia-160m")
    server.stop()
    assert cli("pull", "pythia-160m", "--json").json == audit
    assert claims.get_entry(workspace, "pythia-160m") == stored


def test_copied_runs_count_once(server, cli):
    runs = {"10": [90.1, 90.3, 90.2], "01": [90.1, 90.3, 90.2], "11": [91.0, 91.4, 91.1]}
    board = {
        name: {"test_acc": values, "params": sum(map(int, name))} for name, values in runs.items()
    }
    serve_made_up(
        server, "nas-bench-macro", {"nas-bench-macro_cifar10.json": json.dumps(board).encode()}
    )
    assert cli("pull", "nas-bench-macro", "--json").json["budget"]["k"] == 2


@pytest.fixture
def pulled(server, cli, read_once):
    def pull(recipe):
        serve(server, recipe)
        return cli("pull", recipe, "--json").json

    return pull


def test_genesys_population(pulled, server):
    audit = pulled("genesys-population")
    assert len(server.asked("/raw/")) == 251
    assert (audit["winner"], audit["budget"]["k_listed"]) == ("adaptivettt_1", 98)
    assert audit["reported"] == pytest.approx(0.7313, abs=1e-4)
    codes = {finding["code"] for finding in audit["findings"]}
    assert {"at_chance", "constant_predictor", "duplicate_candidates", "dominant_task"} <= codes
    mrpc = next(task for task in audit["tasks"] if task["name"] == "mrpc")
    assert (mrpc["measured_sd"], mrpc["published_sd"]) == pytest.approx((0.1384, 0.1465), abs=1e-4)
    halves, picked, *scales = audit["replays"]
    assert halves["lead_on_choosing"] == pytest.approx(0.024, abs=0.002)
    assert halves["lead_on_others"] == pytest.approx(-0.005, abs=0.002)
    assert halves["survivors_only"] and audit["heldout"] is None
    assert picked["lead_on_choosing"] > halves["lead_on_choosing"]
    assert [one["candidates"] for one in scales] == [74, 51, 28]


def test_timm(pulled):
    audit = pulled("timm-imagenet")
    assert (audit["budget"]["n"], audit["heldout"]["n"]) == (50_000, 10_000)
    assert audit["heldout"]["gap"] == pytest.approx(7.346)
    assert "harder_set" in {finding["code"] for finding in audit["findings"]}


def test_swebench(pulled):
    audit = pulled("swebench-verified")
    assert (audit["evidence"], audit["budget"]["k"], audit["margin"]) == ("items", 134, 0)
    assert audit["reported"] == pytest.approx(0.792)


def test_pythia(pulled):
    audit = pulled("pythia-160m")
    assert (audit["kind"], audit["budget"]["k_listed"], len(audit["tasks"])) == (
        "checkpoints",
        26,
        8,
    )
    assert audit["baseline"]["name"].endswith("step143000")


def test_nas_bench_macro(pulled):
    budget = pulled("nas-bench-macro")["budget"]
    assert (budget["k"], budget["item_se"], budget["correlation"]) == (3969, None, 0)
    assert budget["se"] == budget["run_sd"] > 0
