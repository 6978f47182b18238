"""The scalars in TensorBoard's event files.

A file is a series of length-prefixed `Event` messages. The few fields that a scalar needs are read
here, since the libraries that know them bring gRPC or a compiled protobuf with them.
"""

import struct
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from bestofk.data.errors import InputError
from bestofk.data.records import Results
from bestofk.ingest.logs.fields import number
from bestofk.ingest.logs.grouping import differing_parts, unique_names
from bestofk.ingest.logs.log import Log
from bestofk.ingest.logs.readers import Reader, Signature
from bestofk.ingest.logs.searches.histories import History, history_results
from bestofk.ingest.sources.document import Document

# Field numbers in event.proto, summary.proto and tensor.proto.
_STEP, _SUMMARY = 2, 5
_TAG, _SIMPLE_VALUE, _TENSOR = 1, 2, 8
_DTYPE, _SHAPE, _CONTENT, _FLOATS, _DOUBLES = 1, 2, 4, 5, 6
_FLOAT_TYPES = (1, 2)
_VARINT, _DELIMITED, _FIXED_SIZES = 0, 2, {1: 8, 5: 4}
# A record is its length, a checksum of that, its data, and a checksum of those.
_HEAD, _TAIL = 12, 4
# A short first record, whose length has zero bytes, holds the version.
_EVENTS = Signature(start=rb"(?=.{0,7}\0).{12,52}brain\.Event:")
_SPLIT_FOLDERS = ("train", "validation", "val", "valid", "eval", "test")


def _read(documents: Sequence[Document], log: Log) -> Results:
    runs: dict[str, History] = {}
    # Names hold the time of writing, so a resumed run's steps replace the earlier ones.
    for document in sorted(documents, key=lambda one: one.name):
        folder = PurePosixPath(document.name).parent
        try:
            scalars: dict[tuple[int, str], float] = {}
            # A step that one file repeats is a closing evaluation, of the best model reloaded.
            for step, tag, value in _scalars(document, log):
                scalars.setdefault((step, tag), value)
        except (ValueError, IndexError):
            raise InputError(f"{document.origin}: the event file is damaged.") from None
        for (step, tag), value in scalars.items():
            run, name = _run_and_name(folder, tag)
            runs.setdefault(run, {}).setdefault(step, {})[name] = value
    if not runs:
        raise InputError(f"{log.origin}: the events hold no scalars.", field="source")
    names = unique_names(differing_parts(list(runs)))
    return history_results(log, dict(zip(names, runs.values(), strict=True)))


def _run_and_name(folder: PurePosixPath, tag: str) -> tuple[str, str]:
    """Keras writes each split into a folder of its own, and `add_scalars` each line of a chart."""
    if folder.name in _SPLIT_FOLDERS and not tag.startswith(("metrics/", "train/", "val/")):
        return str(folder.parent), f"{folder.name}/{tag}"
    if folder.name.startswith(f"{tag.replace('/', '_')}_"):
        return str(folder.parent), folder.name
    return str(folder), tag


def _scalars(document: Document, log: Log) -> Iterator[tuple[int, str, float]]:
    content, start = document.content, 0
    while start < len(content):
        end = start + _HEAD + int.from_bytes(content[start : start + 8], "little")
        if end + _TAIL > len(content):
            log.warn(f"{document.origin} is cut off or still being written.")
            return
        event = dict(_fields(content[start + _HEAD : end]))
        start = end + _TAIL
        for _, entry in _fields(event.get(_SUMMARY, b"")):
            fields = dict(_fields(entry))
            if (value := _scalar(fields)) is not None:
                tag = fields.get(_TAG, b"").decode(errors="replace")
                yield _varint(event.get(_STEP, b"\0"), 0)[0], tag, value


def _scalar(fields: dict[int, bytes]) -> float | None:
    packed = fields.get(_SIMPLE_VALUE, b"")
    tensor = dict(_fields(fields.get(_TENSOR, b"")))
    if _varint(tensor.get(_DTYPE, b"\0"), 0)[0] in _FLOAT_TYPES and not tensor.get(_SHAPE):
        packed = tensor.get(_CONTENT) or tensor.get(_FLOATS) or tensor.get(_DOUBLES, b"")
    if len(packed) == 4:
        # Single precision holds seven digits; the rest would be noise.
        return number(f"{struct.unpack('<f', packed)[0]:.7g}")
    return number(struct.unpack("<d", packed)[0]) if len(packed) == 8 else None


def _fields(message: bytes) -> Iterator[tuple[int, bytes]]:
    """Each field of a protobuf message, by number, with its bytes."""
    start = 0
    while start < len(message):
        key, start = _varint(message, start)
        if key & 7 == _VARINT:
            end = _varint(message, start)[1]
        elif key & 7 == _DELIMITED:
            size, start = _varint(message, start)
            end = start + size
        else:
            end = start + _FIXED_SIZES.get(key & 7, len(message) + 1)
        if end > len(message):
            raise ValueError("a field runs past its message")
        yield key >> 3, message[start:end]
        start = end


def _varint(message: bytes, start: int) -> tuple[int, int]:
    value = 0
    for place in range(10):
        byte = message[start + place]
        value |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return value, start + place + 1
    raise ValueError("a number has no end")


READER = Reader("tensorboard", [_EVENTS], _read, "an event file, with a version record")
