"""The word lists of cues.toml, as patterns."""

import re
import tomllib
from functools import cache
from importlib.resources import files

# `[12]`, `(Lee et al., 2019)`, `Lee and Kim (2019)` or `[Lee19]`.
CITATION = re.compile(
    r"\[\d{1,3}(?:[,;–-] ?\d{1,3})*\]|\[[A-Z][A-Za-z]*\^?\{?\+?\}? ?\d\d[a-z]?\]"
    r"|[(\[]+[^()\[\]]*?(?:et al|[a-z](?:, ?| )(?:19|20)\d\d(?!\d))[^()\[\]]*[)\]]+"
    r"|[A-Z][\w-]+ et\.? al\.?,? ?(?:\(?\d{4}[a-z]?\)?)?"
    r"|[A-Z][\w-]+ (?:and|&) [A-Z][\w-]+,? \(?\d{4}[a-z]?\)?"
    r"|\([A-Z]&[A-Z](?:,? ?\d\d+)?\)|\b[A-Z]&[A-Z] ?\d\d+\b"
    r"|[A-Z][a-z]+\+ (?:19|20)\d\d|\((?:19|20)\d\d[a-z]?\)"
)


@cache
def _lists() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(files(__package__).joinpath("cues.toml").read_text(encoding="utf-8"))


@cache
def cue(name: str, then: str = "") -> re.Pattern[str]:
    """A list such as `label.ours`, as whole words followed by the pattern `then`."""
    group, key = name.split(".")
    lists = _lists()[group]
    entries = (
        one for entry in lists[key] for one in (lists[entry[1:]] if entry[0] == "@" else [entry])
    )
    return re.compile(rf"(?<!\w)(?:{'|'.join(entries)})(?!\w){then}", re.IGNORECASE)


def says(name: str, text: str) -> bool:
    return cue(name).search(text) is not None
