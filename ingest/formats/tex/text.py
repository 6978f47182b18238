"""What a piece of TeX prints, as a grid's cell text. Numbers in markup never reach it."""

import re
import tomllib
import unicodedata
from collections import deque
from collections.abc import Callable, Sequence
from importlib.resources import files
from itertools import islice

from bestofk.data.markup import bold, lowered, raised, tidy
from bestofk.ingest.cells import any_cell
from bestofk.ingest.formats.tex import tree
from bestofk.ingest.formats.tex.tree import Node, argument, arguments, optional, source_of

_LISTS = tomllib.loads(files(__package__).joinpath("commands.toml").read_text("utf-8"))


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


_SYMBOLS = {name: sign for sign, names in _LISTS["symbols"].items() for name in commands(names)}
_SYMBOLS |= {"~": " ", "$": "", "&": " ", "\\\n": " "}
_SILENT = {
    name: int(count) for count, names in _LISTS["silent"].items() for name in commands(names)
}
_ENVIRONMENTS = {
    name: int(count) for count, names in _LISTS["environments"].items() for name in names.split()
}
_SWITCHES, _WITH_OPTIONS, _WRAPPERS, _BOLD, _BOLD_SWITCHES, _LENGTHS = (
    commands(_LISTS[name])
    for name in ("switches", "with_options", "wrappers", "bold", "bold_switches", "lengths")
)
DRAWINGS = frozenset(_LISTS["drawings"].split())
CITATION = re.compile(r"\\(?!nocite|setcite)[a-zA-Z]*[cC]ite(?!style)[a-zA-Z]*")
REFERENCE = re.compile(r"\\(?:eq|[aA]uto|[cCvV]|sub|page|name)?ref")
_ENDS_IN_OPTIONS = commands(_LISTS["ends_in_options"])
_LENGTH = re.compile(
    r" ?=? ?-?[\d.]+(?: ?(?:pt|em|ex|mm|cm|in|mu|bp)|\\[a-z]+)?(?: (?:plus|minus) ?[\d.]+[a-z]+)*"
)
# Documents redefine these for their looks, which changes nothing here.
_KEPT = {
    *_SILENT,
    *_SWITCHES,
    *_WITH_OPTIONS,
    *_LENGTHS,
    *commands("pm textbf bf url underline \\"),
}
_OFTEN_REDEFINED = commands(
    "todo st sout index email address Block Body contour balance null today"
)
# The name of an unknown macro stands between these until the whole text is known.
_OPEN, _CLOSE = "\ue000", "\ue001"
_UNKNOWN = re.compile(f"{_OPEN}.*?{_CLOSE}")


def is_built_in(name: str) -> bool:
    if name in _KEPT:
        return name not in _OFTEN_REDEFINED
    return bool(re.fullmatch(r"\\(?:cite(?:[pt]|al[pt]|author|year)?|(?:eq|auto|c|C)?ref)", name))


def is_known(name: str) -> bool:
    return any(name in known for known in (_KEPT, _SYMBOLS, _WRAPPERS, _BOLD, _BOLD_SWITCHES))


def tex_to_text(source: str, place: str) -> str:
    return cell_text(tree.parse(source, place))


def cell_text(nodes: list[Node], *, is_name: bool = False) -> str:
    """An unknown macro keeps its name, since it may be a model's, unless it decorates a score."""
    text = re.sub("-{2,3}", "–", re.sub(r"\*\*( *|\.)\*\*", r"\1", _render(nodes)))
    if _OPEN in text and not is_name:
        cell = any_cell(bare := tidy(_UNKNOWN.sub("", text)))
        if cell and cell.decimals and cell.value >= 0 and cell.unit in ("", "%"):
            return bare
    text = tidy(text.replace(_OPEN, "").replace(_CLOSE, "").replace("``", "“").replace("''", "”"))
    return re.sub(r" ?\( ?(\[[\d, ]+\])? ?\)", lambda found: f" {found[1] or ''}".rstrip(), text)


def undefined_macros(nodes: list[Node], rows: Sequence[Sequence[str]]) -> list[str]:
    """The commands in `nodes` whose names ended up in `rows` for want of a definition."""
    printed = {word for row in rows for text in row for word in re.findall("[a-zA-Z]+", text)}
    used = dict.fromkeys(token for token in tree.tokens(nodes) if token.startswith("\\"))
    unknown = [name[1:] for name in used if name[1:] in printed and not is_known(name)]
    return [
        name for name in unknown if not _greek(name) and name not in _LISTS["operators"].split()
    ]


def paragraph_text(nodes: list[Node]) -> str:
    """A paragraph of unknown commands and nothing else is layout."""
    has_words = any(token.isalnum() for token in tree.tokens(nodes))
    return cell_text(nodes, is_name=True) if has_words else ""


def siunitx_number(text: str) -> str:
    """`81.2(3)` and `81.2 +- 0.3` are both 81.2 ± 0.3."""

    def spread(found: re.Match[str]) -> str:
        places = len(found[2])
        return f"{found[1]} ± {int(found[3]) / 10**places:.{places}f}"

    return re.sub(r"(\d\.(\d{1,9}))\((\d{1,9})\)", spread, text.replace("+-", "±"))


# Commands that print their arguments: how many each takes, and what it makes of their text.
_PRINTERS: tuple[tuple[frozenset[str], int, Callable[..., str]], ...] = (
    (_WRAPPERS, 1, str),
    (commands("num tablenum numprint SI qty"), 1, siunitx_number),
    (commands("frac dfrac tfrac nicefrac sfrac"), 2, "{}/{}".format),
    (commands("diagbox backslashbox slashbox"), 2, "{} \\ {}".format),
    (commands("underset"), 2, lambda script, base: base + lowered(script)),
    (commands("overset stackrel"), 2, lambda script, base: base + raised(script)),
    (commands("texorpdfstring"), 2, lambda printed, bookmark: printed),
)


def skip_environment_arguments(name: str, waiting: deque[Node]) -> None:
    arguments(waiting, _ENVIRONMENTS.get(name, 0))
    while name not in ("tabular", "array") and optional(waiting) is not None:
        pass


def _render(nodes: list[Node]) -> str:
    waiting = deque(nodes)
    parts: list[str] = []
    bold_from = None
    while waiting:
        node = waiting.popleft()
        if isinstance(node, list):
            parts.append(_render(node))
        elif isinstance(node, tree.Literal):
            parts.append(node)
        elif node in _BOLD_SWITCHES or (node == "\\fontseries" and "b" in tree.word(waiting)):
            tree.skip_spaces(waiting)
            bold_from = len(parts) if bold_from is None else bold_from
        elif node in ("^", "_"):
            parts.append(_script(node, waiting))
        elif node.startswith("\\") or node in _SYMBOLS:
            parts.append(_command(node, waiting, "".join(parts[-3:])))
        else:
            parts.append(node)
    if bold_from is None:
        return "".join(parts)
    return "".join(parts[:bold_from]) + bold("".join(parts[bold_from:]))


def _script(sign: str, waiting: deque[Node]) -> str:
    inner = argument(waiting)
    if waiting and isinstance(waiting[0], list) and source_of(inner) in _WRAPPERS | _BOLD:
        inner = [*inner, waiting.popleft()]  # As in `_\text{base}`.
    return (raised if sign == "^" else lowered)(_render(inner))


def _command(name: str, waiting: deque[Node], before: str) -> str:
    if name in _SYMBOLS:
        if name == "\\\\":
            optional(waiting)
        return str(_SYMBOLS[name])
    if name[1:] in _LISTS["accents"]:
        letter = _render(argument(waiting))
        return letter + str(_LISTS["accents"][name[1:]]) if letter else name[1:].strip("cvuH")
    for names, count, printer in _PRINTERS:
        if name in names:
            return printer(*map(_render, arguments(waiting, count)))
    if name in _BOLD:
        return bold(_render(argument(waiting)))
    if name in ("\\textsuperscript", "\\tnote", "\\textsubscript"):
        return (lowered if "sub" in name else raised)(_render(argument(waiting)))
    if name == "\\ding":
        return {"51": "✓", "52": "✓", "72": "★", "73": "☆"}.get(tree.word(waiting), "✗")
    if CITATION.fullmatch(name):
        arguments(waiting, 1)
        return " [1]"
    if _skip_markup(name, waiting):
        return " " if name.startswith(("\\begin", "\\end{")) else ""
    if not name[1:].isalpha():
        return name[1:] if len(name) == 2 else ""
    return _greek(name[1:]) or _unknown(name[1:], waiting, before)


def _greek(name: str) -> str:
    letter = re.sub("^(?:var|up|text)", "", name).replace("ambda", "amda")
    try:
        case = "small" if letter.islower() else "capital"
        return unicodedata.lookup(f"greek {case} letter {letter}") if len(letter) > 1 else ""
    except KeyError:
        return ""


def _skip_markup(name: str, waiting: deque[Node]) -> bool:
    """Take whatever a command does not print; False if the command is unknown."""
    if name in _SILENT or REFERENCE.fullmatch(name):
        if name == "\\cmidrule":
            optional(waiting)
            optional(waiting, "()")
        arguments(waiting, _SILENT.get(name, 1))
        while name in _ENDS_IN_OPTIONS and re.match(r"\[ ?[-\d.\\]", source_of(islice(waiting, 3))):
            if optional(waiting) is None:
                break
    elif environment := tree.environment_of(name):
        if environment in DRAWINGS:
            tree.environment_body(waiting, environment)
        skip_environment_arguments(environment, waiting)
    elif name in _LENGTHS:
        tree.take_text(waiting, _LENGTH)
    elif name in _WITH_OPTIONS:
        while waiting and waiting[0] == "[" and optional(waiting) is not None:
            pass
    elif name not in _SWITCHES and not re.match(r"\\(?:end\{|fa[A-Z]|fontseries)", name):
        return False
    return True


def _unknown(name: str, waiting: deque[Node], before: str) -> str:
    """Arguments stay apart: the two in `\\shade{20}{70.1}` must not become 2070.1."""
    if waiting and waiting[0] == "[":
        optional(waiting)
    groups = []
    while waiting and isinstance(waiting[0], list):
        groups.append(_render(argument(waiting)))
    groups = [group for group in groups if group.strip()]
    if not groups:
        return f"{_OPEN}{name}{_CLOSE}"
    if re.fullmatch("text[a-z]*|math[a-z]+", name):
        return "".join(groups)
    is_spread = re.search("std|sd|err|pm|ci$|dev", name, re.IGNORECASE)
    if re.search(r"\d\**%? ?$", before) and len(groups) == 1 and any_cell(groups[0]):
        return f" ± {groups[0]}" if is_spread else raised(groups[0])
    follows = waiting and isinstance(waiting[0], str) and waiting[0].isdigit()
    return (" ± " if is_spread else " ; ").join(groups) + (" ; " if follows else "")
