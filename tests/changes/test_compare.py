import json

import numpy as np
import pytest
from markdown_it import MarkdownIt
from scipy import optimize, stats

from bestofk.audits import compare_items, compare_runs
from bestofk.data.errors import InputError
from tests.support import shared

OLD = [1] * 300 + [0] * 100
NEW = [1] * 260 + [0] * 135 + [1] * 5
GATE = ("--require", "no-worse", "--within", 1)

LAYOUTS = {
    "item,score": "q{at},{value}",
    "id,correct": "{at},{value}",
    "id;accuracy": "{at};{value}",
    "correct": "{value}",
    "item,score,latency_ms": "q{at},{value},1{at}",
    "item,score,truncated,ms": "q{at},{value},0,1{at}",
    "prompt,score": "Say {at},{value}",
    "task_id,score": "t{at},{value}",
    "model,item,score": "the same name,q{at},{value}",
    "question,answer,prediction,correct": "Why {at}?,{at},7,{value}",
}


@pytest.fixture
def write(tmp_path):
    def written(name, header, rows):
        path = tmp_path / name
        path.write_text("\n".join([header, *rows]) + "\n")
        return path

    return written


@pytest.fixture
def items(write):
    def written(name, values, header="item,score"):
        rows = [LAYOUTS[header].format(at=at, value=value) for at, value in enumerate(values)]
        return write(name, header, rows)

    return written


def test_a_regression_fails_the_gate_and_nothing_is_stored(cli, workspace_path):
    path = shared("faults/regression.csv")
    outcome = cli("compare", path, "--old", "main", "--new", "change", *GATE)
    assert outcome.status == 1
    assert "change is worse than main by 8.6 percentage points" in outcome.out
    assert "no worse, within 1 percentage point" in outcome.out
    swapped = cli("compare", path, "--old", "change", "--new", "main", "--require", "better")
    assert swapped.status == 0
    assert not workspace_path.exists()


@pytest.mark.parametrize("header", LAYOUTS)
def test_two_files_of_items_are_paired_without_a_flag(cli, items, header):
    old, new = items("before.csv", OLD, header), items("after.csv", NEW, header)
    found = cli("compare", old, new, "--json").json
    assert (found["outcome"], found["difference"], found["unit"]) == ("worse", -8.75, "points")
    assert (len(found["lost"]), len(found["gained"]), found["n"]) == (40, 5, 400)
    assert found["interval"] == pytest.approx(compare_items(OLD, NEW).interval)


def lone_columns(write, side, *headings):
    return [
        write(f"{name}.csv", f"{side},{heading}", [f"q{at},{one}" for at, one in enumerate(values)])
        for name, heading, values in zip(("old", "new"), headings, (NEW, OLD), strict=True)
    ]


@pytest.mark.parametrize("side", ["id", "item"])
@pytest.mark.parametrize(
    ("heading", "outcome"),
    [("hallucinated", "unclear"), ("failed", "unclear"), ("cost_usd", "worse"), ("pass", "better")],
)
def test_a_heading_that_both_files_share_is_their_metric(cli, write, side, heading, outcome):
    files = lone_columns(write, side, heading, heading)
    assert cli("compare", *files, "--json").json["outcome"] == outcome
    assert cli("compare", *files, "--lower-is-better", "--json").json["outcome"] == "worse"


def test_headings_that_differ_are_candidates_unless_one_is_a_metric(cli, write):
    found = cli("compare", *lone_columns(write, "item", "heron", "finch"), "--json").json
    assert (found["outcome"], found["new"]["name"]) == ("better", "finch")
    refused = cli("compare", *lone_columns(write, "item", "correct", "refused"))
    assert refused.status == 2
    assert "no task and metric in common" in refused.err


@pytest.mark.parametrize("side", ["id", "item"])
def test_two_unknown_columns_are_not_averaged_and_one_can_be_picked(cli, write, side):
    files = [
        write(
            name, f"{side},helpful,toxic", [f"q{at},{at % 2},{one}" for at, one in enumerate(own)]
        )
        for name, own in (("old.csv", NEW), ("new.csv", OLD))
    ]
    assert "--metric" in cli("compare", *files).err
    found = cli("compare", *files, "--metric", "toxic", "--lower-is-better", "--json").json
    assert (found["outcome"], found["difference"]) == ("worse", -8.75)


def test_items_under_a_column_of_tasks_keep_one_metric(cli, write):
    files = [
        write(name, "id,task,score", [f"q{at},t{at % 2},{one}" for at, one in enumerate(own)])
        for name, own in (("old.csv", NEW), ("new.csv", OLD))
    ]
    assert cli("compare", *files, "--json").json["difference"] == pytest.approx(8.75)


def test_a_key_that_both_files_share_is_their_metric(cli, write):
    def compared(old, new):
        files = (write(f"{at}.json", json.dumps(one), []) for at, one in enumerate((old, new)))
        return cli("compare", *files, "--se", 0.01, "--json").json["outcome"]

    assert compared({"drift": 0.1}, {"drift": 0.3}) == "unclear"
    assert compared({"heron": 0.1}, {"finch": 0.3}) == "better"
    assert compared({"model": "mine", "score": 0.1}, {"model": "mine", "score": 0.3}) == "better"


def test_passed_and_failed_need_no_direction(cli, write):
    files = [
        write(name, "test,status", [f"t{at},{('FAIL', 'PASS')[one]}" for at, one in enumerate(own)])
        for name, own in (("old.csv", OLD), ("new.csv", NEW))
    ]
    assert cli("compare", *files, "--json").json["outcome"] == "worse"


def test_sides_of_unequal_size_say_so(cli, write):
    path = write("sizes.csv", "model,accuracy,n", ["old,81.2,5000", "new,86.0,50"])
    assert (
        "old has 5,000 items, and new 50"
        in cli("compare", path, "--old", "old", "--new", "new").out
    )


@pytest.mark.parametrize(("lost", "gained", "n"), [(40, 5, 400), (3, 9, 60), (150, 170, 5000)])
def test_the_paired_interval_is_tangos_and_a_few_items_wider(lost, gained, n):
    """Tango (1998), with the likeliest rate of losses found by search and not by his formula."""
    same = n - lost - gained

    def z(gain):
        loss = optimize.minimize_scalar(
            lambda q: -np.log([q, q + gain, 1 - 2 * q - gain]) @ [lost, gained, same],
            bounds=(max(0, -gain), (1 - gain) / 2),
        ).x
        return (gained - lost - n * gain) / (n * (2 * loss + gain - gain**2)) ** 0.5

    low, high = (optimize.brentq(lambda x, at=at: z(x) - at, -0.9, 0.9) for at in (1.96, -1.96))
    old, new = [1] * lost + [0] * gained + [1] * same, [0] * lost + [1] * (gained + same)
    own = np.array(compare_items(old, new).interval) / 100
    assert low - 2.5 / n < own[0] < low < high < own[1] < high + 2.5 / n


def test_items_are_matched_by_id_and_not_by_place(cli, write):
    rows = [f"q{at},{value}" for at, value in enumerate(OLD)]
    old, new = write("a.csv", "item,score", rows), write("b.csv", "item,score", rows[::-1])
    found = cli("compare", old, new, *GATE, "--json").json
    assert (found["outcome"], found["identical"], found["lost"]) == ("level", False, [])


def test_candidates_may_head_columns_of_items(cli, write):
    rows = [f"q{at},{0.5 + at / 200},{0.4 + at / 150}" for at in range(30)]
    path = write("both.csv", "item,main,change", rows)
    found = cli("compare", path, "--old", "main", "--new", "change", "--json").json
    assert (found["outcome"], found["paired"]) == ("worse", True)


@pytest.mark.parametrize("header", ["seed,loss", "model,seed,loss"])
@pytest.mark.parametrize(("flags", "test"), [((), "ind"), (("--paired",), "rel")])
def test_files_of_runs_agree_with_scipy(cli, write, header, flags, test):
    runs = [2.31, 2.52, 2.44, 2.6, 2.38], [2.27, 2.49, 2.38, 2.57, 2.33]
    name = "net," * header.startswith("model")
    paths = [
        write(f"{side}.csv", header, [f"{name}{seed},{one}" for seed, one in enumerate(own)])
        for side, own in zip("ab", runs, strict=True)
    ]
    oracle = stats.ttest_rel(*runs) if test == "rel" else stats.ttest_ind(*runs, equal_var=False)
    found = cli("compare", *paths, *flags, "--json").json
    assert found["interval"] == pytest.approx(oracle.confidence_interval(), abs=1e-6)
    assert found["outcome"] == ("better" if flags else "unclear")
    library = compare_runs(*runs, paired=bool(flags), lower_is_better=True)
    assert library.interval == pytest.approx(found["interval"])


def test_equal_files_pass_however_small_and_say_what_they_could_miss(cli, items, write):
    small = cli("compare", items("a.csv", OLD[280:320]), items("b.csv", OLD[280:320]), *GATE)
    assert small.status == 0
    assert "could not rule out a loss of less than 8.8 percentage points" in small.out
    summary = write("s.csv", "model,accuracy", ["net,81.5"])
    assert cli("compare", summary, summary, *GATE).status == 0
    assert cli("compare", summary, summary, "--require", "better").status == 1


def test_one_file_given_twice_is_still_tested_between_two_rows(cli):
    path = shared("faults/regression.csv")
    assert cli("compare", path, path, "--old", "main", "--new", "change", *GATE).status == 1


@pytest.mark.parametrize("scale", [1, 100])
def test_the_tolerance_is_in_points_whatever_the_file_has(cli, write, scale):
    path = write("t.csv", "model,accuracy", [f"a,{0.8012 * scale:g}", f"b,{0.7812 * scale:g}"])
    named = ("compare", path, "--old", "a", "--new", "b", "--n", 20_000, "--json", "--within")
    assert cli(*named, 5).json["outcome"] == "level"
    narrow = cli(*named, 1).json
    assert (narrow["outcome"], narrow["difference"]) == ("worse", pytest.approx(-2))


def test_skipping_items_flatters_neither_side():
    full = dict(enumerate([1] * 300 + [0] * 100))
    skipped = dict.fromkeys(range(100), 1) | dict.fromkeys(range(300, 320), 1)
    assert compare_items({at: full[at] for at in skipped}, skipped).outcome == "better"
    as_new, as_old = compare_items(full, skipped, 1), compare_items(skipped, full, 1)
    assert (as_new.outcome, as_new.meets("no-worse"), as_new.new.missing) == ("unclear", False, 280)
    assert as_old.outcome == "unclear"
    assert as_old.interval == pytest.approx([-end for end in as_new.interval[::-1]])


def test_a_missing_task_or_fewer_items_cannot_pass(cli, write):
    old = write("old.csv", "model,task,accuracy,n", ["m,piqa,70.11,9000", "m,boolq,70.12,9000"])
    lacking = write(
        "lacking.csv", "model,task,accuracy,n", ["m,piqa,80.13,9000", "m,rte,60.1,9000"]
    )
    fewer = write("fewer.csv", "model,task,accuracy,n", ["m,piqa,80.11,900", "m,boolq,80.12,9000"])
    for new, doubt in ((lacking, "missing_tasks"), (fewer, "fewer_items")):
        assert cli("compare", old, new, "--json").json["withheld"] == doubt
        assert cli("compare", old, new, *GATE).status == 1
    assert cli("compare", old, lacking, "--task", "piqa", *GATE).status == 0


def test_a_guessed_direction_decides_nothing(cli, write):
    path = write("t.csv", "model,zorb", ["a,10.5", "b,20.5"])
    named = ("compare", path, "--old", "a", "--new", "b", "--se", 0.5, "--json")
    assert cli(*named).json["outcome"] == "unclear"
    assert cli(*named, "--lower-is-better").json["outcome"] == "worse"


def test_what_cannot_be_compared_is_a_clear_error(cli, items, write):
    old, other = items("a.csv", OLD), items("b.csv", NEW, "id,correct")
    board = write("board.csv", "model,accuracy", ["a,70.1", "b,71.2", "c,72.3"])
    for arguments, cause in (
        ((old, other), "no items in common"),
        ((board, board), "several candidates"),
        ((board, "--old", "a"), "name both sides"),
        ((board, "--old", "a", "--new", "a"), "Both sides are 'a'"),
        ((old, old, "--require", "no-worse"), "--within"),
        ((old, old, "--within", -1), "above 0"),
    ):
        outcome = cli("compare", *arguments)
        assert (outcome.status, cause in outcome.err) == (2, True), outcome.err
    with pytest.raises(InputError, match="no items in common"):
        compare_items({"a": 1, "b": 0}, {"c": 1, "d": 0})


def test_in_a_comment_names_stay_text(cli, write, tmp_path):
    names = ["<img src=x>|**b**", "[a](http://h.example)", "@team #12 :smile:"]
    paths = []
    for side, value in (("a", 1), ("b", 0)):
        rows = [json.dumps({"model": f"<{side}>`", "item": one, "score": value}) for one in names]
        paths.append(write(f"{side}.jsonl", rows[0], rows[1:]))
    outcome = cli("compare", *paths, *GATE, "--markdown", "-o", tmp_path / "comment.md")
    assert (outcome.status, outcome.out) == (1, (tmp_path / "comment.md").read_text())
    page = MarkdownIt().enable("table").render(outcome.out)
    assert "<td>&lt;img src=x&gt;|**b**</td>" in page
    assert not [
        live for live in ("<a", "<b>", "<code", "@team", "#12", ":smile:", "://") if live in page
    ]


@pytest.mark.parametrize(
    ("n", "within", "gained"),
    [(10, 10, 0), (30, 10, 0.05), (60, 5, 0), (100, 4, 0.01), (380, 1, 0)],
)
def test_a_true_loss_of_the_tolerance_seldom_passes_with_few_flips(n, within, gained):
    rng, lost = np.random.default_rng(n), gained + within / 100
    tallies, counts = np.unique(
        rng.multinomial(n, [lost, gained, 1 - lost - gained], 100_000), axis=0, return_counts=True
    )
    passed = 0
    for (losses, gains, same), count in zip(tallies, counts, strict=True):
        old, new = [1] * losses + [0] * gains + [1] * same, [0] * losses + [1] * (gains + same)
        passed += count * compare_items(old, new, within).meets("no-worse")
    assert passed / counts.sum() <= 0.05


@pytest.mark.parametrize("still", [0, 6])
def test_small_differences_do_not_rule_out_a_rare_collapse(still):
    old = np.linspace(0.5, 0.9, 40)
    new = old + np.resize([0.001, -0.001] + [0] * still, 40)
    assert compare_items(old, new, 2).withheld == "rare_losses"
    assert compare_items(old, new, 10).outcome == "level"


@pytest.mark.parametrize("paired", [False, True])
def test_a_true_loss_of_the_tolerance_seldom_passes_on_three_runs(paired):
    runs = np.random.default_rng(0).normal([[0], [-1]], [[1], [0.4]], (200, 2, 3))
    passed = [compare_runs(old, new, 1, paired=paired).meets("no-worse") for old, new in runs]
    assert 0 < np.mean(passed) <= 0.05


def test_two_shuffled_logs_are_paired_by_their_questions(cli):
    found = [
        cli("compare", *sorted(shared(f"faults/inspect/{kind}").iterdir()), "--json").json
        for kind in ("shuffled", "unshuffled")
    ]
    assert [(len(one["lost"]), len(one["gained"])) for one in found] == [(8, 0), (8, 0)]


@pytest.mark.parametrize("n", [50, 6000])
def test_a_lone_column_keeps_its_metrics_direction_at_any_size(cli, write, n):
    paths = [
        write(f"{side}.csv", "qid,loss", [f"q{at},{2 + at % 7 / 5 + rise}" for at in range(n)])
        for side, rise in (("a", 0), ("b", 0.5))
    ]
    found = cli("compare", *paths, "--json").json
    assert (found["outcome"], found["unit"], found["n"]) == ("worse", "loss", n)


def test_an_interval_that_barely_includes_zero_shows_it(cli, tmp_path):
    (tmp_path / "t.csv").write_text("model,acc,std,runs\nBase,86.10,0.50,10\nOurs,88.40,0.90,3\n")
    outcome = cli("compare", tmp_path / "t.csv", "--old", "Base", "--new", "Ours")
    assert "(95% interval -0.04 to +4.6)" in outcome.out
