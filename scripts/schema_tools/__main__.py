"""Writes every generated file, or with --check says which are out of date."""

import argparse
import sys
from pathlib import Path

from . import cpp, csharp, python, typescript
from .model import read_schema

ROOT = Path(__file__).resolve().parents[2]
NOTICE = "Written by scripts/generate from proto/camrail/v1, which describes each field. Do not edit."


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/generate", description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    schema = read_schema(ROOT / "proto")
    files = {
        "core/camrail/document/schema.gen.hpp": cpp.header(schema),
        "core/camrail/document/schema.gen.cpp": cpp.tables(schema),
        "client/python/camrail/messages.py": python.module(schema),
        "client/js/src/messages.gen.ts": typescript.module(schema),
        "client/csharp/Runtime/Messages.gen.cs": csharp.classes(schema),
    }
    stale = []
    for name, lines in files.items():
        path = ROOT / name
        text = "\n".join([f"{'#' if path.suffix == '.py' else '//'} {NOTICE}", *lines, ""])
        if path.exists() and path.read_text() == text:
            continue
        stale.append(name)
        if not check:
            path.write_text(text)
    if check and stale:
        sys.exit(f"out of date: {', '.join(stale)}; run scripts/generate")


main()
