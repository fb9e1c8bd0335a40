"""The schema, as protoc reads it, in the terms that the writers need."""

import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.descriptor_pb2 import DescriptorProto, FieldDescriptorProto, FileDescriptorSet

KINDS = ("double", "int32", "sint32", "int64", "uint32", "uint64", "bool", "enum", "string", "bytes",
         "message")
# These are lists of numbers in JSON.
TUPLES = ("Vec3", "Quaternion")


@dataclass(frozen=True)
class Field:
    name: str
    number: int
    kind: str
    # Of a message or an enum.
    type_name: str
    repeated: bool
    has_presence: bool
    # Its oneof, from 1; 0 for none.
    choice: int


@dataclass(frozen=True)
class Call:
    name: str
    request: str
    # "Subscribed" for a subscription, and empty where no answer comes.
    answer: str


@dataclass(frozen=True)
class Schema:
    """A nested type's name runs on from its parent's, as in CommandPlay."""

    messages: dict[str, list[Field]]
    enums: dict[str, dict[str, int]]
    full_names: dict[str, str]

    def calls(self) -> list[Call]:
        answers = {field.name: field.type_name for field in self.messages["ServerMessage"]}
        return [Call(field.name, field.type_name,
                     "Subscribed" if field.name.startswith("watch_") else answers.get(field.name, ""))
                for field in self.messages["ClientMessage"] if field.choice]

    def words(self, enum: str) -> list[str]:
        """As the runtime writes them; see enum_word."""
        names = list(self.enums[enum])
        prefix = names[0].rindex("_") + 1
        return [(name if name.startswith(("EASE_IN", "EASE_OUT")) else name[prefix:]).lower()
                for name in names]


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def _short(full_name: str) -> str:
    return full_name.removeprefix(".").removeprefix("camrail.v1.").replace(".", "")


def _field(field: FieldDescriptorProto) -> Field:
    kind = FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
    repeated = field.label == FieldDescriptorProto.LABEL_REPEATED
    if kind not in KINDS or (repeated and kind not in ("message", "string", "double")) or field.number > 127:
        raise SystemExit(f"the runtime's reader cannot take the type or the number of {field.name}")
    in_oneof = field.HasField("oneof_index")
    return Field(field.name, field.number, kind, _short(field.type_name), repeated,
                 not repeated and (in_oneof or kind == "message"),
                 field.oneof_index + 1 if in_oneof and not field.proto3_optional else 0)


def _nested(scope: str, messages: Iterable[DescriptorProto]) -> Iterator[tuple[str, DescriptorProto]]:
    for message in messages:
        yield f"{scope}.{message.name}", message
        yield from _nested(f"{scope}.{message.name}", message.nested_type)


def read_schema(root: Path) -> Schema:
    encoded = subprocess.check_output(["protoc", "-I", root, "-o", "/dev/stdout", "--include_imports",
                                       "camrail/v1/camrail.proto"])
    files = FileDescriptorSet.FromString(encoded).file
    found = dict(pair for file in files for pair in _nested(file.package, file.message_type))
    return Schema({_short(name): [_field(field) for field in found[name].field] for name in sorted(found)},
                  {enum.name: {value.name: value.number for value in enum.value}
                   for file in files for enum in file.enum_type},
                  {_short(name): name for name in found})
