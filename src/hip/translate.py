#!/usr/bin/env python3
"""Gives CUDA's headers and libraries the names that names.txt lists for HIP.

    translate.py headers CLANG FROM TO      copies the headers in FROM to TO, and writes two more there
    translate.py exports NM SCRIPT OBJECT...  writes a linker script with a second name for each function
"""
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROWS = [line.split() for line in Path(__file__).with_name("names.txt").read_text().splitlines()
        if line and not line.startswith("#")]
# The names of files stay.
WORD = re.compile(r"^#\s*include.*|\b[A-Za-z_]\w*", re.MULTILINE)
NOTICE = "/* Made from CUDA's by Heddle's build. */\n"


def translations(name: str) -> Iterator[str]:
    for cuda, hip, *_ in ROWS:
        if name == cuda:
            yield hip
        elif cuda.endswith("*") and name.startswith(cuda[:-1]):
            yield hip[:-1] + name[len(cuda) - 1:]


def translate(name: str) -> str:
    return next(translations(name), name)


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def update(path: Path, text: str) -> None:
    """An unchanged file keeps its time, so that nothing is built again."""
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def definitions(pairs: list[tuple[str, str]]) -> str:
    return NOTICE + "".join(f"#define {name} {meaning}\n" for name, meaning in pairs)


def write_headers(clang: str, source: Path, destination: Path) -> None:
    for header in source.rglob("*.h"):
        place = header.relative_to(source)
        start = f'#include "{"../" * len(place.parts)}hip/heddle/differences.h"\n'
        update(destination / place, NOTICE + start + WORD.sub(lambda word: translate(word[0]), header.read_text()))
    update(destination / "other_names.h",
           definitions([(list(translations(row[0]))[1], row[1]) for row in ROWS if row[2:] == ["also"]]))
    # Macros paste some names together, and others are only for device code.
    expanded = output_of(clang, "-E", "-P", "-dD", "-x", "c++", f"-I{source}", "-include", "cuda.h",
                         "-include", "cuda_fp8.h", str(source / "cuda_runtime.h"))
    words = set(WORD.findall(expanded + (source / "cuda_runtime_api.h").read_text()))
    names = sorted(name for name in words if not re.match(r"__CUDA|cuda(_|$)", name))
    update(destination / "cuda_names.h",
           definitions([(name, translate(name)) for name in names if translate(name) != name]))


def write_exports(nm: str, script: Path, objects: list[str]) -> None:
    defined = set(output_of(nm, "--defined-only", "--extern-only", "--format=just-symbols", *objects).split())
    functions = sorted(name for name in defined if re.match(r"cu[a-z]+[A-Z]", name) and translate(name) not in defined)
    script.write_text("".join(f"{translate(name)} = {name};\n" for name in functions))


if __name__ == "__main__":
    if sys.argv[1] == "headers":
        write_headers(sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]))
    else:
        write_exports(sys.argv[2], Path(sys.argv[3]), sys.argv[4:])
