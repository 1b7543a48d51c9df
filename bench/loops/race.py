#!/usr/bin/env python3
"""race.py HEDDLE ROUNDS [LOOP...]    races loops.c on Heddle against gcc's and clang's host OpenMP."""

import math
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).with_name("loops.c")
# Reductions add in different orders.
TOLERANCE = 1e-9


def main(heddle: str, rounds: int, loops: list[str]) -> int:
    architecture = "x86-64-v3" if os.environ.get("HEDDLE_ISA") == "avx2" else "native"
    on_host = ["-O3", f"-march={architecture}", "-fopenmp", "-DON_HOST"]
    compilers = {"Heddle": [heddle, "cc", "-O2"], "gcc": ["gcc", *on_host], "clang": ["clang-22", *on_host]}
    times: dict[str, dict[str, list[float]]] = {}
    digests: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, command in compilers.items():
            subprocess.run([*command, str(SOURCE), "-lm", "-o", f"{scratch}/{name}"], check=True)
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
    sys.exit(main(sys.argv[1], int(sys.argv[2]), sys.argv[3:]))
