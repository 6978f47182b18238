import json
import sqlite3
from contextlib import closing
from statistics import stdev

import pytest
from pytest import approx

from bestofk.data.errors import InputError
from tests.logs.reading import LOGS, column, fixture, names, notes, read, sample, task, write

SCHEMA = """
CREATE TABLE studies (study_id, study_name);
CREATE TABLE study_directions (study_id, objective, direction);
CREATE TABLE trials (trial_id, number, study_id, state, datetime_start);
CREATE TABLE trial_values (trial_id, objective, value);
CREATE TABLE trial_params (trial_id, param_name, param_value, distribution_json);
INSERT INTO studies VALUES (1, 'first');
INSERT INTO study_directions VALUES (1, 0, 'MINIMIZE');
INSERT INTO trials VALUES (1, 0, 1, 'COMPLETE', '2025-03-01 10:00:00'), (2, 1, 1, 'FAIL', NULL);
INSERT INTO trial_values VALUES (1, 0, 0.25);
"""
SECOND_STUDY = """
INSERT INTO studies VALUES (2, 'second');
INSERT INTO study_directions VALUES (2, 0, 'MAXIMIZE'), (2, 1, 'MINIMIZE');
INSERT INTO trials VALUES (3, 0, 2, 'COMPLETE', NULL);
INSERT INTO trial_values VALUES (3, 0, 0.9), (3, 1, 120.0);
"""


def database(path, extra=""):
    choices = {"name": "CategoricalDistribution", "attributes": {"choices": ["sgd", "adam"]}}
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executescript(f"PRAGMA journal_mode = WAL; {SCHEMA} {extra}")
        connection.execute(
            "INSERT INTO trial_params VALUES (1, 'opt', 1, ?)", [json.dumps(choices)]
        )
    return path


def test_every_trial_is_tried_and_keeps_its_status():
    results = fixture("optuna.csv")
    statuses = [one.status for one in results.candidates]
    assert statuses == ["complete", "pruned", "failed", "complete", "unfinished"]
    assert (results.kind, results.logged_k, results.k_is_lower_bound) == ("search", 5, True)
    assert column(results, "value") == {"trial 0": 0.8125, "trial 1": 0.9375, "trial 3": 0.8675}
    assert [one.name for one in results.tasks] == ["value"]
    assert results.candidates[0].attributes["params_optimizer"] == "adam"
    assert "--lower-is-better" in notes(results)


def test_a_user_attribute_is_a_score_when_asked_for():
    results = fixture("optuna.csv", metric="user_attrs_test_acc")
    assert column(results, "user_attrs_test_acc") == {"trial 0": 0.805, "trial 3": 0.845}


def test_a_table_of_the_top_trials_still_shows_k(tmp_path):
    results = read(
        write(tmp_path / "t.csv", "number,value,state\n41,0.9,COMPLETE\n7,0.8,COMPLETE\n")
    )
    assert (names(results), results.tried, results.k_is_lower_bound) == (
        ["trial 7", "trial 41"],
        42,
        True,
    )


def test_pruning_shows_that_a_study_was_minimised(tmp_path):
    rows = [f"{i},{2 + i / 10},PRUNED" for i in range(6)] + ["6,0.5,COMPLETE"]
    results = read(write(tmp_path / "t.csv", "\n".join(["number,value,state", *rows])))
    assert task(results, "value").lower_is_better


def test_an_unknown_state_names_its_line(tmp_path):
    content = (LOGS / "optuna.csv").read_text().replace("PRUNED", "STOPPED")
    with pytest.raises(InputError, match="line 3: the state 'STOPPED'"):
        read(write(tmp_path / "t.csv", content))


def test_a_database_states_its_direction(tmp_path):
    results = read(database(tmp_path / "study.db"))
    assert (column(results, "value"), results.tried) == ({"trial 0": 0.25}, 2)
    assert task(results, "value").lower_is_better
    assert results.candidates[0].attributes == {"params_opt": "adam", "date": "2025-03-01T10:00:00"}


def test_one_of_several_studies_must_be_picked(tmp_path):
    path = database(tmp_path / "study.db", SECOND_STUDY)
    with pytest.raises(InputError, match="--table N:\n  1: first, 2 trials\n  2: second"):
        read(path)
    results = read(path, table=2)
    directions = [(one.name, one.lower_is_better) for one in results.tasks]
    assert directions == [("values_0", False), ("values_1", True)]
    assert results.default_metric is None
    assert "2 more trials" in notes(results)


def test_a_cut_off_database_is_refused(tmp_path):
    path = database(tmp_path / "study.db")
    path.write_bytes(path.read_bytes()[:9000])
    with pytest.raises(InputError, match="damaged or cut-off"):
        read(path)


@pytest.mark.parametrize("name", ["pytorch_simple.sqlite3", "pytorch_simple_trials.csv"])
def test_real_pruned_study(name):
    results = sample(f"optuna/{name}")
    values = column(results, "value")
    complete = {trial: values[trial] for trial in names(results, "complete")}
    pruned = [values[trial] for trial in names(results, "pruned")]
    assert (results.tried, len(complete), len(pruned)) == (100, 25, 75)
    assert complete["trial 91"] == max(complete.values()) == 0.946875
    assert max(pruned) == approx(0.932031, abs=1e-6)
    assert [stdev(values.values()), stdev(complete.values())] == approx([0.2643, 0.1574], abs=1e-4)
    assert task(results, "value").lower_is_better is False
    assert results.candidates[0].attributes["params_optimizer"] == "RMSprop"


def test_real_table_saved_by_a_spreadsheet():
    results = sample("optuna/trials_spreadsheet_mangled.csv")
    values = column(results, "value")
    assert (len(names(results, "complete")), values["trial 4"]) == (11, 0.5)
    assert values["trial 3"] == max(values.values()) == 0.866568804
    assert not any("date" in one.attributes for one in results.candidates)


def test_a_column_that_is_asked_for_never_replaces_the_objective(tmp_path):
    content = "number,value,state,test\n0,0.8,COMPLETE,0.7\n1,0.9,COMPLETE,0.6\n"
    results = read(write(tmp_path / "trials.csv", content), metric="test")
    assert column(results, "value") == {"trial 0": 0.8, "trial 1": 0.9}
    assert column(results, "test") == {"trial 0": 0.7, "trial 1": 0.6}
