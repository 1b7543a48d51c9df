#!/usr/bin/env python3
"""circles.py BUILD: fails if files of src need each other in a circle.

A file needs another if it uses a symbol that the other defines, or includes its header. A source file and its header
count as one.
"""
import graphlib
import json
import re
import subprocess
import sys
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent / "src"

# Devices, threading back ends and the analyses of the SIMD engine share a header with the file that lists them.
UNCHECKED = re.compile(r"(runtime|parallel)/.*|compiler/simd/\w+")

Needs = dict[str, dict[str, str]]  # for each file, the files that it needs and one reason for each


def unit_of(path: Path) -> str:
    return str(path.relative_to(SOURCES).with_suffix(""))


def symbols_of(path: Path, which: str) -> list[str]:
    command = ["nm", "--extern-only", "--format=just-symbols", which, str(path)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()


def add_symbols(needs: Needs, build: Path) -> None:
    objects = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source, output = Path(entry["file"]), re.search(r" -o (\S+)", entry["command"])
        if source.is_relative_to(SOURCES) and output and output[1].startswith("src/"):
            objects[unit_of(source)] = build / output[1]
    definers: dict[str, list[str]] = {}
    for unit, path in objects.items():
        for symbol in symbols_of(path, "--defined-only"):
            definers.setdefault(symbol, []).append(unit)
    for unit, path in objects.items():
        for symbol in symbols_of(path, "--undefined-only"):
            for definer in definers.get(symbol, []):
                if Path(definer).parts[0] == Path(unit).parts[0]:
                    needs.setdefault(unit, {})[definer] = symbol


def add_includes(needs: Needs) -> None:
    for path in sorted(SOURCES.rglob("*")):
        if path.suffix not in (".c", ".cpp", ".h"):
            continue
        for name in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE):
            if (SOURCES / name).exists() and unit_of(SOURCES / name) != unit_of(path):
                needs.setdefault(unit_of(path), {}).setdefault(unit_of(SOURCES / name), "its header")


def take_circle(needs: Needs) -> list[str]:
    """Describes one circle and breaks it, or returns nothing."""
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        circle = error.args[1][::-1]
        steps = [f"{user} needs {used} for {needs[user][used]}" for user, used in zip(circle, circle[1:])]
        del needs[circle[-2]][circle[-1]]
        return steps
    return []


def main(build: Path) -> int:
    needs: Needs = {}
    add_symbols(needs, build)
    add_includes(needs)
    needs = {unit: used for unit, used in needs.items() if not UNCHECKED.fullmatch(unit)}
    count = 0
    while steps := take_circle(needs):
        print("; ".join(steps))
        count += 1
    return 1 if count else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
