"""The tables and field numbers of core/camrail/document/schema.hpp."""

from collections.abc import Iterator

from .model import Field, Schema, pascal


def header(schema: Schema) -> Iterator[str]:
    yield from ("// clang-format off", "// NOLINTBEGIN", "#pragma once", "", "namespace camrail::schema {")
    for name in schema.enums:
        yield f"struct {name} {{ static const Enum kWords; }};"
    for name, fields in schema.messages.items():
        numbers = ", ".join(f"k{pascal(field.name)} = {field.number}" for field in fields)
        members = f"enum : std::uint32_t {{ {numbers} }}; " if fields else ""
        yield f"struct {name} {{ static const Type kTable; {members}}};"
    yield from ("}  // namespace camrail::schema", "// NOLINTEND")


def _row(field: Field) -> str:
    count = "kList" if field.repeated else "kOptional" if field.has_presence else "kOne"
    link = {"message": f", &{field.type_name}::kTable", "enum": f", nullptr, &{field.type_name}::kWords"}
    return (f'{{"{field.name}", {field.number}, Kind::k{pascal(field.kind)}, Count::{count}, {field.choice}'
            f"{link.get(field.kind, '')}}}")


def tables(schema: Schema) -> Iterator[str]:
    yield from ("// clang-format off", '#include "camrail/document/schema.hpp"', "",
                "namespace camrail::schema {")
    for name, values in schema.enums.items():
        rows = ", ".join(f'{{"{word}", {number}}}' for word, number in values.items())
        yield f"constexpr EnumValue k{name}Values[]{{{rows}}};"
        yield f"constinit const Enum {name}::kWords{{k{name}Values}};"
    for name, fields in schema.messages.items():
        if fields:
            yield f"constexpr Field k{name}Fields[]{{{', '.join(map(_row, fields))}}};"
        rows = f"k{name}Fields" if fields else "{}"
        yield f'constinit const Type {name}::kTable{{"{schema.full_names[name]}", {rows}}};'
    types = ", ".join(f"&{name}::kTable" for name in schema.messages)
    yield f"constexpr const Type* kTypes[]{{{types}}};"
    yield "std::span<const Type* const> all_types() noexcept { return kTypes; }"
    yield "}  // namespace camrail::schema"
