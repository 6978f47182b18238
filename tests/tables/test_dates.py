import pytest

from bestofk.data.dates import read_dates


@pytest.mark.parametrize(
    "written",
    [
        ["2024-03-05", "2024-03-25"],
        ["05/03/2024", "25/03/2024"],
        ["Tue 05/03/2024", "Monday, 25/03/2024"],
        ["3/5/24", "3/25/24"],
        ["05.03.2024", "25.03.2024"],
        ["2024/3/5", "20240325"],
        ["March 5th, 2024", "25-Mar-24"],
        ["45356", "1711324800"],
    ],
)
def test_a_column_settles_its_own_order(written):
    column = read_dates([*written, " ", "–"])
    assert (column.iso, column.problem) == (("2024-03-05", "2024-03-25", "", ""), None)


def test_times_are_given_in_utc():
    written = ["2024-03-05T23:30:00-02:00", "3/25/2024 1:05 PM", "Mar 2024"]
    assert read_dates(written).iso == ("2024-03-06T01:30:00", "2024-03-25T13:05:00", "2024-03-01")


@pytest.mark.parametrize("others", [[], ["25/03/2024", "03/25/2024"]])
def test_an_order_that_nothing_settles_is_a_message(others):
    column = read_dates(["05/03/2024", "04/04/2024", *others])
    assert column.iso[:2] == ("", "2024-04-04")
    assert "05/03/2024" in column.problem and "day cannot be told" in column.problem


@pytest.mark.parametrize(
    "text", ["soon", "2024", "March 5", "7", "81.2", "2024.03", "31/02/2024", "10:30:00"]
)
def test_what_is_no_whole_date_is_named(text):
    column = read_dates([text])
    assert column.iso == ("",) and text in column.problem
