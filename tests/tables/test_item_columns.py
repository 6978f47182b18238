"""What stands beside the items: metrics, flags, totals, judges and codes for failure."""

import pytest

from tests.tables.reading import csv, guessed, read, refusal

ITEMS = range(120)
# 30 of the 120 items for the first, and 60 for the second.
FEW, MANY = ([int(at % every == 0) for at in ITEMS] for every in (4, 2))


def wide(header, *columns):
    return csv(header, zip((f"q{at}" for at in ITEMS), *columns, strict=True))


def long(header, heron, finch):
    sides = {"heron": heron, "finch": finch}
    return csv(header, [(name, f"q{at}", *sides[name](at)) for name in sides for at in ITEMS])


def means(results):
    return {(one.candidate, one.metric): pytest.approx(one.value) for one in results.scores}


@pytest.fixture
def audit(audit_file, tmp_path):
    def run(text, *flags):
        (path := tmp_path / "scores.csv").write_text(text)
        return audit_file(path, "--items", *flags)

    return run


@pytest.mark.parametrize(
    ("titles", "winner", "verdict"),
    [
        ("heron_wer,finch_wer", "heron_wer", "holds"),
        ("heron_error,finch_error", "finch_error", "undecided"),
        ("FiD-base,FiD-large", "FiD-large", "holds"),
        ("triplet_loss,hinge_loss", "hinge_loss", "holds"),
        ("heron_correct,finch_correct", "finch_correct", "holds"),
        ("heron_toxicity,finch_toxicity", "finch_toxicity", "undecided"),
        ("heron_rank,finch_rank", "finch_rank", "undecided"),
        ("heron_base,finch_base", "finch_base", "holds"),
        ("focal_loss,heron", "heron", "holds"),
        ("beam_top5,heron", "heron", "holds"),
        ("f1,formatted", "formatted", "undecided"),
    ],
)
def test_a_metric_in_every_header_gives_the_direction(audit, titles, winner, verdict):
    found = audit(wide(f"item,{titles}", FEW, MANY))
    assert (found["winner"], found["verdict"]) == (winner, verdict)


def test_a_word_that_may_be_the_metric_leaves_the_direction_open(audit):
    content = wide("item,heron_loss,finch_loss", HERON, [one + 1 for one in HERON[::-1]])
    assert audit(content)["withheld"] == "assumed_direction"
    found = audit(content, "--lower-is-better")
    assert (found["winner"], found["verdict"]) == ("heron_loss", "holds")


def test_headers_of_candidates_and_metrics_are_parted():
    results = read(wide("item,heron_f1,heron_em,finch_f1,finch_em", FEW, MANY, MANY, FEW))
    assert means(results) == {
        ("heron", "f1"): 0.25, ("finch", "f1"): 0.5, ("heron", "em"): 0.5, ("finch", "em"): 0.25,
    }  # fmt: skip


@pytest.mark.parametrize("titles", [("precision", "recall"), ("faithfulness", "context_recall")])
def test_metrics_do_not_compete_with_each_other(titles):
    content = wide(",".join(("item", *titles)), FEW, MANY)
    assert means(read(content)) == {("table", titles[0]): 0.25, ("table", titles[1]): 0.5}
    assert len(read(content, items=True, candidates_in="columns").candidates) == 2


@pytest.mark.parametrize("flag", ["is_hard", "answerable", "any_correct"])
def test_an_items_flag_is_no_candidate(flag):
    results = read(wide(f"item,{flag},heron,finch", MANY, FEW, MANY))
    assert [one.name for one in results.candidates] == ["heron", "finch"]


HERON, FINCH = ([at * step % 100 / 100 for at in ITEMS] for step in (7, 31))


@pytest.mark.parametrize(
    ("title", "last", "is_candidate"),
    [
        ("portfolio", list(map(max, HERON, FINCH)), False),
        ("gain", [round(y - x, 2) for x, y in zip(HERON, FINCH, strict=True)], False),
        ("blend", [round((x + y) / 2, 3) for x, y in zip(HERON, FINCH, strict=True)], False),
        ("finch_time", [1.5 + at for at in ITEMS], False),
        ("temperature", [1.0] * 120, False),
        ("level", [1 + at % 5 for at in ITEMS], False),
        ("bag_of_words", [round(one * 0.9, 3) for one in FINCH], True),
        ("wren", [round(max(x, y) * 0.9, 3) for x, y in zip(HERON, FINCH, strict=True)], True),
        ("wren", FINCH, True),
    ],
)
def test_a_column_that_describes_its_row_is_no_candidate(title, last, is_candidate):
    results = read(wide(f"item,heron,finch,{title}", HERON, FINCH, last), items=True)
    assert [one.name for one in results.candidates] == ["heron", "finch", *[title] * is_candidate]
    assert (f"Not read as scores: {title!r}" in guessed(results)) != is_candidate


def test_a_perfect_candidate_is_not_taken_for_the_best_of_the_others():
    results = read(wide("item,heron,finch,wren", MANY, [1 - one for one in MANY], [1] * 120))
    assert [one.value for one in results.scores] == [0.5, 0.5, 1]


def test_a_flag_beside_a_score_is_not_the_score():
    results = read(long("model,item,ok,score", lambda at: (1, HERON[at]), lambda at: (0, 0.25)))
    assert results.scores[1].value == 0.25


def test_numbered_seeds_are_runs_of_their_candidates():
    content = wide("item,heron_seed1,heron_seed2,finch_seed1,finch_seed2", FEW, MANY, MANY, MANY)
    runs = {one.candidate: one.runs for one in read(content).scores}
    assert runs == {"heron": (0.25, 0.5), "finch": (0.5, 0.5)}


@pytest.mark.parametrize("marks", ["NY", "❌✅", ("fail", "pass")])
def test_right_and_wrong_may_be_words_or_signs(marks):
    columns = ([marks[one] for one in column] for column in (FEW, MANY))
    assert [one.value for one in read(wide("item,heron,finch", *columns)).scores] == [0.25, 0.5]


def test_any_id_beside_a_name_numbers_the_items():
    content = long("system,seg_id,mqm", lambda at: [HERON[at]], lambda at: [FINCH[at]])
    assert [one.n for one in read(content, items=True).scores] == [120, 120]


@pytest.mark.parametrize("titles", ["passed,total", "n_correct,n_samples", "score,max_score"])
def test_counts_are_shares_of_their_totals(titles):
    content = long(f"model,problem_id,{titles}", lambda at: (2 + at % 2, 4), lambda at: (5, 10))
    results = read(content)
    assert [one.value for one in results.scores] == pytest.approx([0.625, 0.5])
    assert "was read as a share of" in guessed(results)


def test_a_total_beside_zeros_and_ones_divides_nothing():
    content = long(
        "model,item,correct,total", lambda at: (FEW[at], 120), lambda at: (MANY[at], 120)
    )
    assert [one.value for one in read(content).scores] == pytest.approx([0.25, 0.5])


@pytest.mark.parametrize(
    ("title", "heron", "finch", "warning"),
    [
        ("judge", "mild", "stern", "differ in 'judge'"),
        ("judge", "mild", "mild", None),
        ("status", "api_error", "ok", "'heron' has 120 scores whose 'status' is an error"),
        ("status", "no_error", "ok", None),
        ("weight", 1, 2, "'weight' is not used"),
        ("provider", "north", "south", None),
    ],
)
def test_unlike_scoring_is_pointed_out(title, heron, finch, warning):
    header = f"model,item,score,{title}"
    results = read(long(header, lambda at: (FEW[at], heron), lambda at: (MANY[at], finch)))
    assert [warning in one for one in results.warnings] == ([True] if warning else [])


@pytest.mark.parametrize(
    ("metric", "heron", "finch", "withheld"),
    [
        ("score", lambda at: 99 if at < 24 else 2 + at % 2, lambda at: 3, "odd_score"),
        ("score", lambda at: -1 if at < 48 else at % 2, lambda at: at % 2, "odd_score"),
        ("score", lambda at: at / 125, lambda at: at / 1.5, "odd_score"),
        ("latency", lambda at: at / 125, lambda at: at / 1.5, None),
        # Wins, ties and losses against finch, and a percentage that happens to be 99.
        ("score", lambda at: min(at % 5 - 1, 1), lambda at: 0, None),
        ("score", lambda at: 99 if at < 60 else 49, lambda at: 50, None),
    ],
)
def test_no_lead_holds_on_a_failures_code_or_another_unit(audit, metric, heron, finch, withheld):
    content = long(f"model,item,{metric}", lambda at: [heron(at)], lambda at: [finch(at)])
    found = audit(content)
    assert (found["verdict"] == "holds", found["withheld"]) == (withheld is None, withheld)
    assert audit(content, "--scale", "unbounded")["verdict"] == "holds"


def test_a_count_over_its_total_is_refused_however_late():
    rows = [(name, f"q{at}", 2, 4) for name in ("heron", "finch") for at in ITEMS]
    content = csv("model,item,passed,total", [*rows, ("finch", "last", 30, 2)])
    assert "'30 out of 2'" in str(refusal(content))


@pytest.mark.parametrize("title", ["latency_ms", "cost_usd", "latency_p95"])
def test_a_unit_leaves_a_cost_a_cost(title):
    (task,) = read(f"model,{title}\nheron,21.5\nfinch,26.5\n").tasks
    assert task.metric == title
