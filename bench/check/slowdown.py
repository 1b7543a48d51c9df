#!/usr/bin/env python3
"""slowdown.py HEDDLE    compares the time and memory of kernels.c under `heddle check` with those of a plain run."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).with_name("kernels.c")
KERNELS = ["triad", "stencil", "gather", "maximum", "tree"]
SIZES = [4_000_000, 40_000_000]


def measure(command: list[str]) -> tuple[float, int, str]:
    """The milliseconds, the peak of memory in KiB, and the digest."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        _, status, usage = os.wait4(process.pid, 0)
        if status or not process.stdout:
            sys.exit(f"{' '.join(command)} has failed.")
        time, digest = process.stdout.read().split()
    return float(time), usage.ru_maxrss, digest


def main(heddle: str) -> None:
    print(f"{'':8}{'elements':>10}{'plain ms':>10}{'checked':>10}{'ratio':>7}"
          f"{'plain MiB':>11}{'checked':>9}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as scratch:
        program = f"{scratch}/kernels"
        subprocess.run([heddle, "cc", "-O2", str(SOURCE), "-o", program], check=True)
        for kernel in KERNELS:
            for size in SIZES:
                commands = [[heddle, manner, program, kernel, str(size)] for manner in ("run", "check")]
                # The first run may compile, and the compiler's memory would count.
                for command in commands if size == SIZES[0] else []:
                    measure(command)
                plain, checked = map(measure, commands)
                if plain[2] != checked[2]:
                    sys.exit(f"{kernel} gives {checked[2]} under the checker, and {plain[2]} without.")
                print(f"{kernel:8}{size:10}{plain[0]:10.1f}{checked[0]:10.1f}{checked[0] / plain[0]:7.1f}"
                      f"{plain[1] // 1024:11}{checked[1] // 1024:9}{checked[1] / plain[1]:7.1f}")


if __name__ == "__main__":
    main(sys.argv[1])
