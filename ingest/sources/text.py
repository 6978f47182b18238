"""Bytes to text, in the encodings that editors and spreadsheets write."""

import json
import re

import chardetng_py

from bestofk.data.errors import InputError

# chardetng's names for what spreadsheets write. Its rarer answers are mostly cp1252 mistaken.
_CODE_PAGES = {
    "windows-1250": "cp1250", "windows-1251": "cp1251", "ISO-8859-5": "cp1251", "KOI8-U": "koi8-u",
    "windows-1253": "cp1253", "ISO-8859-7": "cp1253", "windows-1254": "cp1254",
    "Shift_JIS": "cp932", "gb18030": "gb18030", "EUC-KR": "cp949", "Big5": "cp950",
}  # fmt: skip
# Among bare figures, ± and µ would pass for letters. A domain of their code page rules that out.
_DOMAINS = {rb"\d ?\x81\x7d": b"jp", rb"[\xb1\xb5]": b"fr"}
_SAMPLE_BYTES = 1 << 16
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def find_encoding(content: bytes) -> str:
    """chardetng knows only code pages, and takes damaged UTF-8 for one, so Unicode comes first.

    One call of chardet 7 with `include_encodings` does as well, but lm-eval's dependencies hold
    chardet below 7. chardet 6 and charset-normalizer misread over a quarter of cp1252 tables.
    """
    if (marked := _unicode_form(content)) != "utf-8" or content.isascii():
        return marked.removesuffix("-sig")
    valid = content.decode("utf-8", "ignore")
    accented = len(valid) - len(valid.encode("ascii", "ignore"))
    if len(content) - len(valid.encode()) <= accented / 2:
        return "utf-8"
    domain = next((tld for sign, tld in _DOMAINS.items() if re.search(sign, content)), None)
    return _CODE_PAGES.get(chardetng_py.detect(content, tld=domain), "cp1252")


def _unicode_form(content: bytes) -> str:
    """Unmarked UTF-16 may open with any letter, but its figures have a zero byte on one side."""
    even, odd = (content[start:512:2].count(0) for start in (0, 1))
    form = json.detect_encoding(content)
    if form != "utf-8" or abs(even - odd) <= max(1, len(content[:512]) / 8):
        return form
    return "utf-16-be" if even > odd else "utf-16-le"


def decode(content: bytes, place: str, encoding: str) -> str:
    """The text without its byte order mark. Binary data and damaged text are refused."""
    try:
        if _is_binary(content[:_SAMPLE_BYTES], encoding):
            raise InputError(f"{place}: this is binary data in no format that bestofk reads.")
        text = content.decode(encoding)
    except LookupError:
        raise InputError(
            f"Unknown encoding {encoding!r}. Give --encoding a name such as utf-8 or cp1252.",
            field="encoding",
        ) from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{place}, line {line}: not valid {encoding.upper()} text. The file is damaged, "
            "cut off or in another encoding, which --encoding can name.",
            field="encoding",
        ) from None
    if (nul := text.find("\0")) >= 0:
        line = text.count("\n", 0, nul) + 1
        raise InputError(f"{place}, line {line}: binary data (a zero byte) in a text file.")
    return _unwrapped(text)


def peek(content: bytes, encoding: str | None = None, size: int = _SAMPLE_BYTES) -> str:
    """The start of the text, for telling formats apart. Empty for binary data; never raises."""
    # Code pages agree with UTF-8 on the signs that tell formats apart.
    encoding = encoding or _unicode_form(content)
    try:
        if _is_binary(content[: min(size, _SAMPLE_BYTES)], encoding):
            return ""
        return _unwrapped(content[:size].decode(encoding, "replace"))
    except (LookupError, UnicodeError):
        return ""


def _unwrapped(text: str) -> str:
    """The text without a byte order mark, or a Markdown fence that was copied along with it."""
    text = text.removeprefix("\ufeff")
    fence = re.match(r"```\w*(?=\r?\n)", text)
    if fence is None or text.count("```") > 2:
        return text
    return text[fence.end() :].replace("```", "")


def _is_binary(start: bytes, encoding: str) -> bool:
    text = start.decode(encoding, "replace")
    # Any bytes pass for UTF-16, but then as letters of every script, with no figures or spaces.
    is_noise = b"\0" in start and len(text.encode("ascii", "ignore")) < len(text) / 10
    return is_noise or len(_CONTROL.findall(text)) > 1 + len(text) // 50
