"""Short ways to read a table in a test."""

import pytest

from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions
from bestofk.ingest.formats.registry import find_format, pick_table
from bestofk.ingest.sources.document import Document
from bestofk.ingest.tables.items import read_items
from bestofk.ingest.tables.understanding import understand


def csv(header, rows):
    return "".join(f"{line}\n" for line in (header, *(",".join(map(str, row)) for row in rows)))


def document(content, name="table"):
    return Document(name, name, content.encode() if isinstance(content, str) else content)


def grids(content, **flags):
    source, options = document(content), ReadOptions(**flags)
    return find_format(source, options).grids(source, options)


def read(content, **flags):
    options = ReadOptions(**flags)
    if options.items:
        return read_items(document(content), options)
    return understand(pick_table(grids(content, **flags), "table", options), options)


def refusal(content, **flags):
    with pytest.raises(InputError) as caught:
        read(content, **flags)
    return caught.value


def values(results):
    return {(score.candidate, score.task): score.value for score in results.scores}


def score(results, candidate, task):
    (found,) = (one for one in results.scores if (one.candidate, one.task) == (candidate, task))
    return found


def names(results):
    return [candidate.name for candidate in results.candidates]


def keys(results):
    return [task.key for task in results.tasks]


def guessed(results):
    return " ".join(guess.message for guess in results.guesses)
