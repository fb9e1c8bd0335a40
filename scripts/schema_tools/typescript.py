"""An interface for each message as the daemon writes it, and the table of calls."""

from collections.abc import Iterator

from .model import TUPLES, Field, Schema

SCALARS = {"bool": "boolean", "string": "string", "bytes": "string", "int64": "Int64", "uint64": "Int64"}
# What a person wrote comes back with only the keys that were set.
AUTHORED = ("Rail", "Sequence")


def _authored(schema: Schema, name: str) -> set[str]:
    inner = (field.type_name for field in schema.messages[name] if field.kind == "message")
    return {name}.union(*(_authored(schema, each) for each in inner))


def _member(field: Field, authored: bool) -> str:
    one = "(Point | Vec3)" if field.type_name == "Point" else field.type_name
    mark = "?" if field.has_presence or authored else ""
    return f"{field.name}{mark}: {one or SCALARS.get(field.kind, 'number')}{'[]' if field.repeated else ''};"


def module(schema: Schema) -> Iterator[str]:
    authored = set().union(*(_authored(schema, name) for name in AUTHORED))
    yield "/** Digits, as a number would round them. */"
    yield "export type Int64 = `${bigint}`;"
    for name in schema.enums:
        yield f"export type {name} = {' | '.join(map(repr, schema.words(name)))};"
    for name, fields in schema.messages.items():
        members = " ".join(_member(field, name in authored) for field in fields)
        yield (f"export type {name} = [{', '.join(f'{field.name}: number' for field in fields)}];"
               if name in TUPLES else f"export interface {name} {{ {members} }}")
    yield "export interface Calls {"
    for call in schema.calls():
        answer = {"": "undefined", "Subscribed": "Int64"}.get(call.answer, call.answer)
        yield f"  {call.name}: {{ request: {call.request}; answer: {answer} }};"
    yield "}"
