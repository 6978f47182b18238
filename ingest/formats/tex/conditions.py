"""TeX's conditionals: the branch that would be printed, as far as the source alone shows."""

import operator
import re
from collections import deque
from collections.abc import Container
from dataclasses import dataclass, field
from itertools import islice

from bestofk.ingest.formats.tex import tree
from bestofk.ingest.formats.tex.tree import Node, argument, arguments, source_of

_COMPARISON = re.compile(r" ?(-?\d*\.?\d+) ?(?:pt)? ?([<=>]) ?(-?\d*\.?\d+) ?(?:pt)? ?")
_RELATIONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_PRIMITIVE = re.compile(r"\\if(?:true|false|x|num|dim|mmode|defined|case|odd|csname|@.*)?")


@dataclass
class Conditions:
    """The document's switches. A test that cannot be worked out counts as true."""

    defined: Container[str]
    flags: dict[str, bool] = field(
        default_factory=lambda: {"true": True, "false": False, "mmode": False}
    )

    def settle(self, name: str, waiting: deque[Node]) -> bool:
        """Carry out a command that sets or tests a switch; False if it is no such command."""
        setting = re.fullmatch(r"\\(.+)(true|false)", name)
        if name == "\\newif":
            self.flags[tree.word(waiting).removeprefix("\\if")] = False
        elif setting and setting[1] in ("toggle", "bool"):
            self.flags[tree.word(waiting)] = setting[2] == "true"
        elif setting and setting[1] in self.flags:
            self.flags[setting[1]] = setting[2] == "true"
        elif name in ("\\newtoggle", "\\newbool", "\\newboolean"):
            self.flags[tree.word(waiting)] = False
        elif name in ("\\setboolean", "\\settoggle", "\\setbool"):
            flag, value = map(source_of, arguments(waiting, 2))
            self.flags[flag] = value == "true"
        elif (holds := self._braced_test(name, waiting)) is not None:
            waiting.extendleft(reversed(arguments(waiting, 2)[not holds]))
        elif self._opens(name, waiting[0] if waiting else ""):
            self._keep_branch(self._test(name[3:], waiting), waiting)
        else:
            return name in ("\\fi", "\\else")
        return True

    def _opens(self, name: str, following: Node) -> bool:
        if not name.startswith("\\if") or name == "\\iff" or name in self.defined:
            return False
        is_known = name[3:] in self.flags or bool(_PRIMITIVE.fullmatch(name))
        return is_known or not isinstance(following, list)

    def _braced_test(self, name: str, waiting: deque[Node]) -> bool | None:
        if name in ("\\iftoggle", "\\ifbool"):
            return self.flags.get(tree.word(waiting), True)
        if name in ("\\ifstrempty", "\\ifblank", "\\IfNoValueTF", "\\IfValueTF"):
            return bool(tree.word(waiting)) == (name == "\\IfValueTF")
        if name != "\\ifthenelse":
            return None
        test = tree.word(waiting)
        if found := re.fullmatch(r"\\boolean\{(\w+)\}", test):
            return self.flags.get(found[1], True)
        if found := re.fullmatch(r"\\(?:equal\{([^\\]*)\}|isempty)\{([^\\]*)\}", test):
            return (found[1] or "") == found[2]
        return True

    def _test(self, kind: str, waiting: deque[Node]) -> bool:
        if kind == "defined":
            return source_of(argument(waiting)) in self.defined
        if kind == "":
            # Authors disable text with `\if0`, and enable it with `\if11`.
            return argument(waiting) == argument(waiting)
        if kind == "x":
            pair = {source_of(argument(waiting)), source_of(argument(waiting))}
            unknown = [one.startswith("\\") and one not in self.defined for one in pair]
            return len(pair) == 1 or all(unknown)
        if kind in ("num", "dim") and (found := tree.take_text(waiting, _COMPARISON)):
            return bool(_RELATIONS[found[2]](float(found[1]), float(found[3])))
        return self.flags.get(kind, True)

    def _keep_branch(self, holds: bool, waiting: deque[Node]) -> None:
        depth, otherwise = 1, None
        pairs = zip(waiting, islice(waiting, 1, None), strict=False)
        for index, (node, following) in enumerate(pairs):
            if isinstance(node, list):
                pass
            elif node == "\\fi":
                depth -= 1
            elif node == "\\else" and depth == 1:
                otherwise = index
            else:
                depth += self._opens(node, following) - (node == "\\newif")
            if not depth:
                break
        else:
            index = len(waiting) - 1
            if index < 0 or waiting[-1] != "\\fi":
                return
        inside = tree.take(waiting, index + 1)[:-1]
        split = len(inside) if otherwise is None else otherwise
        branch = deque(inside[:split] if holds else inside[split + 1 :])
        tree.skip_spaces(branch)
        waiting.extendleft(reversed(branch))
