"""TeX source as a tree of tokens and groups."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from bestofk.data import limits

# A token, or a group in braces.
Node = str | list["Node"]

_TOKEN = re.compile(
    r"(?P<unread>%[^\n]*(?:\n[ \t]*(?=\S))?"
    r"|\\begin ?\{(?P<raw>comment|[vV]erbatim\*?|lstlisting|minted|filecontents\*?|CCSXML)\}"
    r".*?(?:\\end ?\{(?P=raw)\}|\Z))"
    r"|\\(?:verb\*?(?P<bar>[^\sa-zA-Z])(?P<code>[^\n]{0,200}?)(?P=bar)|url\{(?P<url>[^{}\s#]*)\})"
    r"|(?P<link>\\href\{[^{}\s]*%[^{}\s]*\})"
    r"|\\(?P<side>begin|end)\s*\{(?P<environment>[^{}\\#]{1,40})\}"
    r"|\\@*[a-zA-Z]+(?:@+[a-zA-Z]{2,})*|\\.|#+\d|[a-zA-Z]+|\s+|.",
    re.DOTALL,
)
_LONGEST_OPTION = 1000


class Located(str):
    """A token that knows where it stands: `&`, or the start of an environment."""

    __slots__ = ("file", "line")
    file: str
    line: int


class Literal(str):
    """Text that prints as it is."""

    __slots__ = ()


def parse(source: str, place: str, file: str = "") -> list[Node]:
    """Comments are left out, and a blank line is `\\par`. A brace with no partner is ignored."""
    stack: list[list[Node]] = [[]]
    line, counted = 1, 0
    for match in _TOKEN.finditer(source):
        token = match[0]
        if match.lastgroup is None and token not in "{}&":
            is_blank = token.isspace()
            stack[-1].append(("\\par" if token.count("\n") > 1 else " ") if is_blank else token)
        elif token == "{":
            limits.require_within(len(stack), limits.MAX_NESTING, "levels of braces", place)
            stack.append([])
        elif token == "}":
            if len(stack) > 1:
                group = stack.pop()
                stack[-1].append(group)
        elif token == "&" or match["side"]:
            line, counted = line + source.count("\n", counted, match.start()), match.start()
            located = Located(
                token if token == "&" else "\\{side}{{{environment}}}".format_map(match)
            )
            located.file, located.line = file, line
            stack[-1].append(located)
        elif not (match["unread"] or match["link"]):
            stack[-1].append(Literal(match["code"] or match["url"] or ""))
    return [node for unclosed in stack for node in unclosed]


def environment_of(node: Node, side: str = "begin") -> str:
    """The name in `\\begin{name}`; empty for any other node."""
    opens = isinstance(node, str) and node.startswith(f"\\{side}{{")
    return str(node[len(side) + 2 : -1]) if opens else ""


def environment_body(nodes: deque[Node], name: str) -> list[Node] | None:
    """Take the inside of an environment that has just begun; None if it never ends."""
    begin, end, depth = f"\\begin{{{name}}}", f"\\end{{{name}}}", 1
    for length, node in enumerate(nodes):
        depth += (node == begin) - (node == end)
        if not depth:
            return take(nodes, length + 1)[:-1]
    return None


def take(nodes: deque[Node], count: int) -> list[Node]:
    return [nodes.popleft() for _ in range(count)]


def take_text(nodes: deque[Node], pattern: re.Pattern[str]) -> re.Match[str] | None:
    """Take the text that a pattern matches next, short of any group. It may end inside a word."""
    found = pattern.match("".join(n if isinstance(n, str) else "{" for n in islice(nodes, 32)))
    left = len(found[0]) if found else 0
    while left > 0:
        token = str(nodes.popleft())
        if len(token) > left:
            nodes.appendleft(token[left:])
        left -= len(token)
    return found


def skip_spaces(nodes: deque[Node]) -> None:
    while nodes and nodes[0] == " ":
        nodes.popleft()


def starred(nodes: deque[Node]) -> bool:
    """Take a star, if one comes next."""
    return bool(nodes and nodes[0] == "*" and nodes.popleft())


def argument(nodes: deque[Node]) -> list[Node]:
    """Take a group, a command or one character."""
    skip_spaces(nodes)
    node = nodes.popleft() if nodes else []
    if isinstance(node, list):
        return node
    if len(node) > 1 and node.isalpha():
        nodes.appendleft(node[1:])
        return [node[0]]
    return [node]


def optional(nodes: deque[Node], brackets: str = "[]") -> list[Node] | None:
    """Take an argument in brackets, if one comes next."""
    start = int(bool(nodes) and nodes[0] == " ")
    if len(nodes) <= start or nodes[start] != brackets[0]:
        return None
    try:
        length = nodes.index(brackets[1], 0, _LONGEST_OPTION)
    except ValueError:
        return None
    return take(nodes, length + 1)[start + 1 : -1]


def arguments(nodes: deque[Node], count: int) -> list[list[Node]]:
    """Take `count` arguments, passing over a star and optional arguments before each."""
    starred(nodes)
    found = []
    for _ in range(count):
        while optional(nodes) is not None:
            pass
        found.append(argument(nodes))
    return found


def word(nodes: deque[Node]) -> str:
    """Take an argument that is a name or a number."""
    return source_of(arguments(nodes, 1)[0]).strip()


def source_of(nodes: Iterable[Node]) -> str:
    return "".join(node if isinstance(node, str) else f"{{{source_of(node)}}}" for node in nodes)


def tokens(nodes: Iterable[Node]) -> Iterator[str]:
    """Every token, at any depth."""
    for node in nodes:
        if isinstance(node, str):
            yield node
        else:
            yield from tokens(node)


def arguments_of(nodes: list[Node], commands: Collection[str]) -> Iterator[list[Node]]:
    """The argument of each use of `commands`, at any depth."""
    waiting = deque(nodes)
    while waiting:
        node = waiting.popleft()
        if isinstance(node, list):
            yield from arguments_of(node, commands)
        elif node in commands:
            yield arguments(waiting, 1)[0]
