"""The model-labelled keys in ../shared. The rules have seen them, so this guards against loss."""

import runpy

import pytest

from tests.support import shared


@pytest.mark.parametrize("kind", ["tables", "papers"])
def test_the_keys_comparisons_are_still_made(kind):
    counts = runpy.run_path(str(shared("score.py")))["score"](shared(kind))
    shares = {name: count / total for name, (count, total) in counts.items()}
    assert shares["right"] >= 0.85
    assert shares["right and sure"] >= 0.6
    assert shares["wrong and sure"] <= 0.03
    for name in ("all tables found", "headline table", "facts found") if kind == "papers" else ():
        assert shares[name] >= 0.8, name
