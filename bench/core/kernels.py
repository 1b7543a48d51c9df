#!/usr/bin/env python3
"""kernels.py HEDDLE: how the time to compile a kernel depends on its program, and what the cache serves again."""
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

KERNEL = """
static void step_{number}(double *u, const double *v, int n) {{
#pragma omp target teams distribute parallel for map(u[0:n]) map(to: v[0:n])
    for (int i = 1; i < n - 1; i++)
        u[i] += v[i - 1] * {number} + v[i + 1];
}}
"""

MAIN = """
int main(void) {{
    enum {{ N = 1000 }};
    static double u[N], v[N];
    for (int i = 0; i < N; i++)
        v[i] = 1;
{calls}
    return u[N / 2] != {total};
}}
"""


def source_of(kernels: int) -> str:
    calls = "\n".join(f"    step_{number}(u, v, N);" for number in range(kernels))
    return "".join(KERNEL.format(number=number) for number in range(kernels)) + MAIN.format(
        calls=calls, total=kernels * (kernels + 1) // 2)


def build(heddle: str, folder: Path, source: str) -> Path:
    folder.mkdir()
    (folder / "program.c").write_text(source)
    subprocess.run([heddle, "cc", "-O2", "-g", folder / "program.c", "-o", folder / "program"], check=True)
    return folder / "program"


def run(program: Path, cache: Path, threads: int) -> tuple[float, int]:
    """The seconds that a right run takes, and the number of kernels that it compiles."""
    settings = {"HEDDLE_CACHE_DIR": str(cache), "HEDDLE_LOG": "1", "HEDDLE_THREADS": str(threads)}
    start = time.monotonic()
    log = subprocess.run([program], env=os.environ | settings, check=True, stderr=subprocess.PIPE, text=True).stderr
    return time.monotonic() - start, log.count("heddle-compile kernel")


def main(heddle: str, scratch: Path) -> None:
    cores = len(os.sched_getaffinity(0))
    programs = {kernels: build(heddle, scratch / str(kernels), source_of(kernels)) for kernels in (40, 400)}
    each = {}
    for kernels, program in programs.items():
        each[kernels] = run(program, scratch / f"cache {kernels}", 1)[0] / kernels
        print(f"{kernels} kernels on one core: {each[kernels] * 1000:.0f} ms each")
    print(f"ratio {each[400] / each[40]:.2f}")
    print(f"40 kernels on {cores} cores: {run(programs[40], scratch / 'cache', cores)[0] / 40 * 1000:.0f} ms each")
    edited = "// A new first line.\n" + source_of(40).replace("+ v[i + 1];", "+\n        v[i];", 1)
    for name, source in ("a fresh checkout", source_of(40)), ("an edit of one kernel", edited):
        compiled = run(build(heddle, scratch / name, source), scratch / "cache", cores)[1]
        print(f"after {name}, {compiled} of 40 compile again")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], Path(temporary))
