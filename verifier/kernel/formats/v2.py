"""From version 2, a record is an object with its `type` and its fields, each as annotated.

a record, or a union of them   {"type": "Name", "field": ...}, less the fields at their defaults
tuple, NamedTuple              a list
int                            a number, or hexadecimal text if a JSON reader would round it
bool, str, None                themselves
bytes                          base 64
Value, Number, Move            as `write_value` has them
"""

from __future__ import annotations

from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import cache
from types import NoneType, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin, get_type_hints

from verifier.kernel.evidence import Rejected, require
from verifier.kernel.families import families, records_of
from verifier.kernel.formats.values import read_number, read_value, write_value
from verifier.kernel.proofs import Proof
from verifier.language.questions import Question
from verifier.language.values import Move, Number

_EXACT_IN_JSON = 2**53


class _Codec(NamedTuple):
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


def write(proof: Proof) -> dict[str, Any]:
    record: type = type(proof)
    codecs, written = _field_codecs(record), {"type": record.__name__}
    for field in fields(proof):
        value = getattr(proof, field.name)
        if value != field.default:
            written[field.name] = codecs[field.name].write(value)
    return written


def read(question: Question, data: Any) -> Proof:
    allowed = [record for family in families(question) for record in records_of(family)]
    proof: Proof = _records(allowed).read(data)
    return proof


@cache
def _field_codecs(record: type) -> dict[str, _Codec]:
    return {name: _codec(hint) for name, hint in get_type_hints(record).items()}


def _codec(hint: Any) -> _Codec:
    is_union = get_origin(hint) in (Union, UnionType)
    options = (
        [option for option in get_args(hint) if option is not NoneType] if is_union else [hint]
    )
    codec = _alternatives(options)
    return _optional(codec) if is_union and NoneType in get_args(hint) else codec


def _alternatives(options: Sequence[Any]) -> _Codec:
    if set(options) == set(get_args(Number)):
        return _Codec(write_value, read_number)
    if all(isinstance(option, type) and issubclass(option, Proof) for option in options):
        return _records(options)
    (hint,) = options
    if hint is Any:
        return _Codec(write_value, read_value)
    if hint is Move:
        return _Codec(write_value, lambda data: _of_type(Move, read_value(data)))
    if hint is int:
        return _Codec(_write_integer, _read_integer)
    if hint is bytes:
        return _Codec(_write_bytes, lambda data: b64decode(_of_type(str, data), validate=True))
    if hint in (bool, str):
        return _Codec(hint, lambda data: _of_type(hint, data))
    if get_origin(hint) is not tuple:  # a NamedTuple
        return _row(list(_field_codecs(hint).values()), hint._make)
    if get_args(hint)[-1] is Ellipsis:
        return _sequence(_codec(get_args(hint)[0]))
    return _row([_codec(item) for item in get_args(hint)], tuple)


def _records(allowed: Sequence[type]) -> _Codec:
    named = {record.__name__: record for record in allowed}

    def read(data: Any) -> Any:
        record = named[data["type"]]
        codecs = _field_codecs(record)
        return record(**{key: codecs[key].read(data[key]) for key in data if key != "type"})

    return _Codec(write, read)


def _optional(inner: _Codec) -> _Codec:
    return _Codec(
        lambda value: None if value is None else inner.write(value),
        lambda data: None if data is None else inner.read(data),
    )


def _sequence(item: _Codec) -> _Codec:
    return _Codec(
        lambda values: list(map(item.write, values)),
        lambda data: tuple(map(item.read, _of_type(list, data))),
    )


def _row(items: Sequence[_Codec], make: Callable[[Any], Any]) -> _Codec:
    def read(data: Any) -> Any:
        require(len(_of_type(list, data)) == len(items), "a row has the wrong length")
        return make([item.read(part) for item, part in zip(items, data)])

    return _Codec(lambda row: [item.write(part) for item, part in zip(items, row)], read)


def _write_bytes(data: bytes) -> str:
    return b64encode(data).decode()


def _write_integer(number: int) -> int | str:
    return int(number) if abs(number) < _EXACT_IN_JSON else f"{number:x}"


def _read_integer(data: Any) -> Any:
    return int(data, 16) if type(data) is str else _of_type(int, data)


def _of_type(wanted: type, data: Any) -> Any:
    if type(data) is not wanted:
        raise Rejected(f"expected {wanted.__name__}, not {type(data).__name__}")
    return data
