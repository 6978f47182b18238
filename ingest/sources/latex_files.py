"""A paper's LaTeX files, and one document that holds them all. Nothing outside them is opened."""

import json
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from bestofk.data.errors import InputError
from bestofk.ingest.sources.document import Document
from bestofk.ingest.sources.local import read_file
from bestofk.ingest.sources.text import find_encoding

# LaTeX's own way to carry files inside a document.
PACKED = "\\begin{filecontents*}[overwrite]"
_END = "\\end{filecontents*}"
_PACKED_FILE = re.compile(rf"{re.escape(PACKED)}\{{([^\n]*)\}}\n(.*?)\n{re.escape(_END)}\n", re.S)
_ENDINGS = (".tex", ".ltx", ".sty", ".bbl", ".txt", ".tab", ".table", ".inc", ".def")
_STARTS = re.compile(r"^[^%\n]*\\(?:document(?:class|style)|begin ?\{document\})", re.MULTILINE)
_PART = re.compile(r"^[^%\n]*\\documentclass(?:\[[^\]]*\])?\{(?:subfiles|standalone)\}", re.M)
_COMMENT = re.compile(rb"%(?<!\\%).*")
_BIBLIOGRAPHY = "bibliography.bbl"


@dataclass
class LatexFiles:
    """The main file's text, and the others by their path from it.

    Where `path` is set, more are read from disk as they are asked for, from inside `root` only.
    """

    main: str
    texts: dict[str, str] = field(default_factory=dict)
    path: Path | None = None
    root: Path | None = None

    @classmethod
    def of(cls, document: Document, root: Path | None = None) -> "LatexFiles":
        text, texts, start = _text(document), {}, 0
        while packed := _PACKED_FILE.match(text, start):
            texts[packed[1]], start = packed[2], packed.end()
        path = document.path
        return cls(text[start:], texts, path, root or (path.parent if path else None))

    def find(self, name: str, ending: str, open_files: Sequence[str] = ()) -> str | None:
        """The file that an inclusion means: beside the main file, else beside the including one."""
        for folder in ("", *(posixpath.dirname(one) for one in reversed(open_files))):
            for added in (ending, ""):
                key = posixpath.normpath(posixpath.join(folder, name + added))
                if key in self.texts or self._load(key, key):
                    return key
        return None

    def bibliography(self) -> str | None:
        name = f"{self.path.stem}.bbl" if self.path else ""
        is_there = _BIBLIOGRAPHY in self.texts or self._load(name, _BIBLIOGRAPHY)
        return _BIBLIOGRAPHY if is_there else None

    def packed(self, document: Document) -> Document:
        """`document` with the files read so far inside it, so that it stands alone."""
        if not self.texts:
            return replace(document, path=None)
        files = (
            f"{PACKED}{{{name}}}\n{text.replace(_END, '')}\n{_END}\n"
            for name, text in sorted(self.texts.items())
        )
        content = ("".join(files) + self.main).encode()
        return replace(document, content=content, path=None, encoding=None)

    def _load(self, name: str, key: str) -> bool:
        if self.path is None or self.root is None:
            return False
        path = self.path.parent / name
        try:
            if not _is_inside(path, self.root) or path.resolve() == self.path.resolve():
                return False
            self.texts[key] = _text(read_file(path, name))
        except (OSError, ValueError, InputError):
            return False
        return True


def is_latex_start(content: bytes) -> bool:
    """Whether a file is a LaTeX document, as opposed to a part of one."""
    text = content.decode("latin-1")
    return bool(_STARTS.search(text)) and not _PART.search(text)


def main_in_folder(folder: Path, origin: str) -> Path | None:
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if (path.suffix.lower() == ".tex" or path.name.startswith("00README"))
        and _is_inside(path, folder)
    ]
    names = {path.relative_to(folder).as_posix(): path for path in paths}
    main = _main_file({name: read_file(path, origin).content for name, path in names.items()})
    return None if main is None else names[main]


def pack_archive(archive: Document, members: Mapping[str, Document]) -> Document | None:
    """The paper among an archive's members as one document; None if they hold no LaTeX."""
    members = {posixpath.normpath(name): one for name, one in members.items()}
    main = _main_file({name: one.content for name, one in members.items()})
    if main is None:
        return None
    files = LatexFiles(_text(members[main]))
    for name, member in members.items():
        key = posixpath.relpath(f"/{name}", f"/{posixpath.dirname(main)}")
        if name == f"{posixpath.splitext(main)[0]}.bbl":
            key = _BIBLIOGRAPHY
        is_source = name.lower().endswith(_ENDINGS) or "." not in posixpath.basename(name)
        if name != main and is_source and b"\0" not in member.content[:512]:
            files.texts[key] = _text(member)
    return files.packed(replace(archive, name=main, content=members[main].content))


def _main_file(files: Mapping[str, bytes]) -> str | None:
    """The file that arXiv's 00README names, else the document that takes in the most text."""
    uses = _readme_uses(files)
    named = [name for name, use in uses.items() if use.startswith("toplevel") and name in files]
    if named := [name for name in named if name.lower().endswith(".tex")]:
        return named[0]
    sources = {
        name: _COMMENT.sub(b"", content)
        for name, content in files.items()
        if name.lower().endswith(".tex") and uses.get(name) != "ignore" and "__MACOSX" not in name
    }
    stems = {name: posixpath.basename(name)[:-4].encode() for name in sources}

    def weight(name: str) -> tuple[bool, int, int]:
        included = b" ".join(re.findall(rb"\\(?:in|sub|import)\w*\s*(\S+)", sources[name]))
        named = set(re.split(rb"[{}/ ]|\.tex", included))
        size = sum(len(sources[one]) for one in sources if one == name or stems[one] in named)
        return f"{name[:-4]}.bbl" in files, -name.count("/"), size

    return max(
        (one for one in sorted(sources) if is_latex_start(files[one])), key=weight, default=None
    )


def _readme_uses(files: Mapping[str, bytes]) -> dict[str, str]:
    """What a 00README says to do with each file: `toplevel…`, `ignore` or another word."""
    import yaml

    uses: dict[str, str] = {}
    for name, content in files.items():
        folder, base = posixpath.split(name)
        text = content.decode(errors="replace") if base.startswith("00README") else ""
        pairs = re.findall(r"^(\S+)[ \t]+(\w+)", text, re.MULTILINE)
        if text and base.endswith((".json", ".yaml", ".yml")):
            try:
                stated = json.loads(text) if base.endswith(".json") else yaml.safe_load(text)
                pairs = [
                    (one["filename"], one.get("usage", "toplevel")) for one in stated["sources"]
                ]
            except (yaml.YAMLError, ValueError, LookupError, TypeError, AttributeError):
                continue
        uses |= {posixpath.normpath(posixpath.join(folder, str(f))): str(use) for f, use in pairs}
    return uses


def _is_inside(path: Path, root: Path) -> bool:
    return path.is_file() and path.resolve().is_relative_to(root.resolve())


def _text(document: Document) -> str:
    """A stray byte, as old comments have, costs one character."""
    printed = _COMMENT.sub(b"", document.content)
    encoding = find_encoding(document.content if printed.isascii() else printed)
    text = document.content.decode(encoding, "replace")
    text = document.text if document.encoding else text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
