#!/usr/bin/env python3
"""race.py HEDDLE c|fortran ROUNDS [LOOP...]    races loops.c or loops.f90 on Heddle against the host's OpenMP."""

import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
# Reductions add in different orders.
TOLERANCE = 1e-9


def contenders(heddle: str, language: str, scratch: Path) -> dict[str, list[str]]:
    """The commands that build them, with Heddle's first."""
    architecture = "x86-64-v3" if os.environ.get("HEDDLE_ISA") == "avx2" else "native"
    on_host = ["-O3", f"-march={architecture}", "-fopenmp"]
    if language == "c":
        source = str(HERE / "loops.c")
        on_host += ["-DON_HOST", source, "-lm"]
        return {
            "Heddle": [heddle, "cc", "-O2", source, "-lm"],
            "gcc": ["gcc", *on_host],
            "clang": ["clang-22", *on_host],
        }
    text = (HERE / "loops.f90").read_text().replace("target teams distribute ", "")
    (scratch / "host.f90").write_text(re.sub(r"!\$omp (end )?target data.*", "", text))
    return {
        "Heddle": [heddle, "fortran", "-O2", str(HERE / "loops.f90")],
        "gfortran": ["gfortran", *on_host, "host.f90"],
    }


def main(heddle: str, language: str, rounds: int, loops: list[str]) -> int:
    times: dict[str, dict[str, list[float]]] = {}
    digests: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as scratch:
        compilers = contenders(heddle, language, Path(scratch))
        for name, command in compilers.items():
            subprocess.run([*command, "-o", name], cwd=scratch, check=True)
            for module in Path(scratch).glob("*.mod"):
                module.unlink()
        for name in list(compilers) * rounds:
            for line in subprocess.check_output([f"{scratch}/{name}", *loops], text=True).splitlines():
                loop, time, digest = line.split()
                if not math.isclose(digests.setdefault(loop, float(digest)), float(digest), rel_tol=TOLERANCE):
                    print(f"{loop} gives {digest} with {name}, and gave {digests[loop]} before.", file=sys.stderr)
                    return 1
                times.setdefault(loop, {}).setdefault(name, []).append(float(time))
    print(f"{'microseconds':14}" + "".join(f"{name:>9}" for name in compilers) + "  Heddle over the better")
    for loop, runs in times.items():
        medians = [statistics.median(runs[name]) for name in compilers]
        print(f"{loop:14}" + "".join(f"{time:9.0f}" for time in medians) + f"{medians[0] / min(medians[1:]):9.2f}")
    return 0


if __name__ == "__main__":
    sys.exit(main(os.path.abspath(sys.argv[1]), sys.argv[2], int(sys.argv[3]), sys.argv[4:]))
