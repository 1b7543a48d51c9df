#!/usr/bin/env python3
"""filters.py HEDDLE [PEER.icd...]    races ffmpeg's OpenCL filters on Heddle against other drivers, in ms a frame."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FILTERS = {
    "avgblur": ("avgblur_opencl=3", 40),
    "convolution": ("convolution_opencl='0 -1 0 -1 5 -1 0 -1 0'", 40),
    "dilation": ("dilation_opencl", 40),
    "nlmeans": ("nlmeans_opencl=s=5:p=3:r=3", 6),
    "sobel": ("sobel_opencl", 40),
    "transpose": ("transpose_opencl=clock", 40),
    "unsharp": ("unsharp_opencl", 20),
}
ROUNDS = 3
SIZE = "1920x1080"


class Driver:
    def __init__(self, name: str, prefix: list[str], icd: str | None) -> None:
        self.name, self.prefix = name, prefix
        self.environment = dict(os.environ, OCL_ICD_VENDORS=icd) if icd else dict(os.environ)
        # ffmpeg would load the system's first, which is too old for a driver from conda-forge.
        own_library = Path(icd or "/").parent / "../../../lib/libstdc++.so.6"
        if own_library.exists():
            self.environment["LD_PRELOAD"] = str(own_library)

    def run(self, frame: Path, graph: str, frames: int, output: list[str]) -> float:
        began = time.perf_counter()
        subprocess.run([*self.prefix, "ffmpeg", "-v", "error", "-y", "-init_hw_device", "opencl=device:0.0",
                        "-filter_hw_device", "device", "-stream_loop", str(frames - 1), "-f", "rawvideo", "-s", SIZE,
                        "-i", str(frame), "-vf", f"hwupload,{graph},hwdownload,format=yuv420p", *output],
                       env=self.environment, check=True)
        return time.perf_counter() - began


def agree(a: bytes, b: bytes) -> bool:
    return len(a) == len(b) and sum(abs(x - y) > 1 for x, y in zip(a, b)) <= len(a) // 10000


def race(drivers: list[Driver], frame: Path, graph: str, frames: int) -> list[float | None]:
    """A run of one frame is taken off, for the start and the build. A result unlike Heddle's gets no time."""
    results = []
    for driver in drivers:
        driver.run(frame, graph, 1, ["-f", "rawvideo", f"{frame}.out"])
        results.append(Path(f"{frame}.out").read_bytes())
    turns = [[[driver.run(frame, graph, count, ["-f", "null", "-"]) for count in (1, frames + 1)] for driver in drivers]
             for _ in range(ROUNDS)]
    return [1000 * (min(turn[i][1] for turn in turns) - min(turn[i][0] for turn in turns)) / frames
            if agree(results[0], result) else None for i, result in enumerate(results)]


def main(heddle: str, *peers: str) -> None:
    drivers = [Driver("Heddle", [heddle, "run"], None)]
    drivers += [Driver(Path(icd).stem, [], icd) for icd in peers or ["pocl.icd"]]
    print(f"{'':12}" + "".join(f"{driver.name:>15}" for driver in drivers) + f"{'best peer / Heddle':>20}")
    with tempfile.TemporaryDirectory() as scratch:
        frame = Path(scratch, "frame")
        source = f"testsrc2=size={SIZE},noise=alls=20,format=yuv420p"
        subprocess.run(["ffmpeg", "-v", "error", "-filter_complex", source, "-frames:v", "1", "-f", "rawvideo",
                        str(frame)], check=True)
        for name, (graph, frames) in FILTERS.items():
            times = race(drivers, frame, graph, frames)
            others = [each for each in times[1:] if each]
            ratio = f"{min(others) / times[0]:20.2f}" if others and times[0] else ""
            cells = "".join(f"{each:15.1f}" if each else f"{'differs':>15}" for each in times)
            print(f"{name:12}{cells}{ratio}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
