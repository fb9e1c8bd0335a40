"""Typed dictionaries for the messages, and a method for each call."""

from collections.abc import Iterator

from .model import TUPLES, Call, Field, Schema

SCALARS = {"double": "float", "bool": "bool", "string": "str", "bytes": "str"}
SHORTHANDS = {"Point": "typing.Union[Point, Vec3]", "FrameRate": "typing.Union[FrameRate, float, str]"}


def _type(field: Field) -> str:
    one = SHORTHANDS.get(field.type_name, field.type_name) or SCALARS.get(field.kind, "int")
    return f"typing.Sequence[{one}]" if field.repeated else one


def _method(call: Call, fields: list[Field]) -> Iterator[str]:
    parameters = [f"{field.name}: typing.Optional[{_type(field)}] = None" for field in fields]
    values = ", ".join(f'"{field.name}": {field.name}' for field in fields)
    head = f"    def {call.name}({', '.join(['self', *(['*'] if fields else []), *parameters])})"
    yield ""
    if not call.answer:
        yield f"{head} -> None:"
        yield f'        self._send("{call.name}", {{{values}}})'
        return
    result, key = ("int", "subscription") if call.answer == "Subscribed" else (call.answer, call.name)
    yield f"{head} -> {result}:"
    yield f'        return self._ask("{call.name}", {{{values}}})["{key}"]'


def module(schema: Schema) -> Iterator[str]:
    yield from ("# flake8: noqa", '"""The API\'s messages. Bytes are base64."""', "", "import abc",
                "import typing", "")
    for name in schema.enums:
        yield f"{name} = typing.Literal{schema.words(name)}"
    for name, fields in schema.messages.items():
        keys = {field.name: _type(field) for field in fields}
        yield (f"{name} = typing.Sequence[float]" if name in TUPLES
               else f"{name} = typing.TypedDict({name!r}, {keys}, total=False)")
    yield from ("", "", "class Calls(abc.ABC):")
    for method, result in (("_send", "int"), ("_ask", "ServerMessage")):
        yield "    @abc.abstractmethod"
        yield f"    def {method}(self, call: str, fields: typing.Mapping[str, object]) -> {result}: ..."
    for call in schema.calls():
        yield from _method(call, schema.messages[call.request])
