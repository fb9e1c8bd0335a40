"""A data contract for each message, and a method of the client for each call."""

from collections.abc import Iterator

from .model import TUPLES, Field, Schema, pascal

NUMBERS = {"double": "double", "int32": "int", "sint32": "int", "int64": "long", "uint32": "uint",
           "uint64": "ulong", "bool": "bool"}


def _member(owner: str, field: Field) -> str:
    if field.kind == "message":
        one = "double[]" if field.type_name in TUPLES else field.type_name
    else:
        one = NUMBERS.get(field.kind, "string") + "?" * (field.has_presence and field.kind in NUMBERS)
    # A member may not have the name of its class.
    name = pascal(field.name) + "_" * (pascal(field.name) == owner)
    return (f'[DataMember(Name = "{field.name}", EmitDefaultValue = false)] '
            f"public {one}{'[]' * field.repeated} {name};")


def classes(schema: Schema) -> Iterator[str]:
    yield from ("#pragma warning disable 1591", "using System.Runtime.Serialization;", "",
                "namespace Camrail.Messages", "{")
    for name, fields in schema.messages.items():
        if name not in TUPLES:
            members = " ".join(_member(name, field) for field in fields)
            yield f"    [DataContract] public sealed class {name} {{ {members} }}"
    yield from ("", "    public abstract class Calls", "    {",
                "        protected abstract ulong Send(ClientMessage request);",
                "        protected abstract ServerMessage Ask(ClientMessage request);")
    for call in schema.calls():
        name = pascal(call.name)
        envelope = f"new ClientMessage {{ {name} = request }}"
        result, body = {"": ("void", f"Send({envelope})"),
                        "Subscribed": ("ulong", f"Ask({envelope}).Subscription")}.get(
                            call.answer, (call.answer, f"Ask({envelope}).{name}"))
        yield f"        public {result} {name}({call.request} request) => {body};"
    yield from ("    }", "}")
