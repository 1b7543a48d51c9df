"""pictures.py HEDDLE FOLDER quick|full: ffmpeg's OpenCL filters and darktable give on Heddle what they give on PoCL."""

import os
import re
import struct
import subprocess
import sys
from pathlib import Path

import numpy

HEDDLE, FOLDER, EXTENT = sys.argv[1], Path(sys.argv[2]), sys.argv[3]
SOURCE = "testsrc2=size=322x182:rate=5:duration=1,noise=alls=20:allf=t"

# Debian's PoCL has no images of two channels, which tonemap and NV12 need.
# A name, the pixel format, and what stands between the upload and the download. [b] is a second input.
FILTERS = [
    ("avgblur", "yuv420p", "avgblur_opencl=3"),
    ("sobel", "yuv420p", "sobel_opencl"),
    ("unsharp", "yuv420p", "unsharp_opencl=lx=7:ly=7:la=1.5"),
    ("transpose", "rgba", "transpose_opencl=clock"),
    ("boxblur", "yuv444p16le", "boxblur_opencl=2:2"),
    ("colorkey", "rgba", "colorkey_opencl=red:0.3:0.2"),
    ("convolution", "yuv420p", "convolution_opencl='0 -1 0 -1 5 -1 0 -1 0'"),
    ("dilation", "yuv420p", "dilation_opencl"),
    ("erosion", "gray", "erosion_opencl"),
    ("nlmeans", "yuv420p", "nlmeans_opencl=s=5:p=3:r=5"),
    ("pad", "yuv420p", "pad_opencl=400:200:20:10:violet"),
    ("prewitt", "yuv420p", "prewitt_opencl"),
    ("roberts", "rgba", "roberts_opencl"),
    ("overlay", "yuv420p", "split[a][c];[c]transpose_opencl[b];[a][b]overlay_opencl=30:20"),
    ("xfade", "yuv420p", "split[a][c];[c]sobel_opencl[b];[a][b]xfade_opencl=duration=1"),
]


def on_both(name, command_for):
    """Runs the command that writes a file on each driver, and gives the two files."""
    peer = {key: value for key, value in os.environ.items() if not key.startswith("OCL_ICD_")}
    peer["OCL_ICD_VENDORS"] = "pocl.icd"
    # Debian's PoCL does not find a folder of headers whose name is in quotes.
    peer["POCL_EXTRA_BUILD_FLAGS"] = "-I/usr/share/darktable/kernels"
    paths = []
    for driver, prefix in (("heddle", [HEDDLE, "run"]), ("pocl", [])):
        paths.append(FOLDER / f"{driver}-{name}")
        paths[-1].unlink(missing_ok=True)
        with open(f"{paths[-1]}.txt", "w") as log:
            subprocess.run(prefix + command_for(paths[-1]), env=peer, stdout=log, stderr=log, check=True)
    return paths


def compare(name, ours, theirs, step):
    """A value on the edge of a threshold may fall on either side, so a few may differ by more than a step."""
    assert ours.size == theirs.size and theirs.std() > 0, name
    gaps = abs(ours.astype(float) - theirs.astype(float))
    print(f"{name}: {(gaps > 0).sum()} of {gaps.size} values differ, by at most {gaps.max():g}")
    assert (gaps > step).sum() <= gaps.size // 10000, name


def check_filter(name, pixels, graph):
    def command(path):
        return ["ffmpeg", "-v", "error", "-init_hw_device", "opencl=device:0.0", "-filter_hw_device", "device",
                "-filter_complex", f"{SOURCE},format={pixels},hwupload,{graph},hwdownload,format={pixels}",
                "-f", "rawvideo", str(path)]

    ours, theirs = (numpy.fromfile(path, "<u2" if pixels.endswith("le") else "u1") for path in on_both(name, command))
    compare(name, ours, theirs, 1)


# darktable's modules, each with the version and the values of its parameters.
EDITS = [("sharpen", 1, [2, 0.8, 0.5]), ("velvia", 2, [40, 1]), ("vibrance", 2, [30]), ("bloom", 1, [10, 90, 20]),
         ("soften", 1, [20, 100, 0.2, 40]), ("nlmeans", 2, [2, 50, 0.5, 1])]


def write_edits(path):
    items = "".join(
        f'<rdf:li darktable:num="{i}" darktable:operation="{name}" darktable:enabled="1" darktable:multi_priority="0" '
        f'darktable:modversion="{version}" darktable:params="{struct.pack(f"<{len(values)}f", *values).hex()}"/>'
        for i, (name, version, values) in enumerate(EDITS))
    path.write_text(
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description rdf:about="" xmlns:darktable="http://darktable.sf.net/" darktable:xmp_version="4" '
        f'darktable:history_end="{len(EDITS)}" darktable:iop_order_version="2"><darktable:history><rdf:Seq>{items}'
        '</rdf:Seq></darktable:history></rdf:Description></rdf:RDF></x:xmpmeta>')


def check_darktable():
    picture, edits = FOLDER / "picture.png", FOLDER / "edits.xmp"
    write_edits(edits)
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-filter_complex", SOURCE, "-frames:v", "1", str(picture)],
                   check=True)

    def command(path):
        settings = path.with_suffix("")
        return ["darktable-cli", str(picture), str(edits), str(path), "--width", "200",
                "--core", "--configdir", str(settings), "--cachedir", str(settings), "-d", "opencl", "-d", "perf",
                "--conf", "opencl=TRUE", "--conf", "opencl_scheduling_profile=very fast GPU"]

    # darktable turns a CPU off when it first meets one, by the eighth number of the device's setting.
    for path in on_both("darktable.pfm", command):
        settings = path.with_suffix("") / "darktablerc"
        settings.write_text(re.sub(r"(?m)^(cldevice_v4_\w+=(?:\S+ ){7})1", r"\g<1>0", settings.read_text()))
    paths = on_both("darktable.pfm", command)
    for path in paths:
        assert Path(f"{path}.txt").read_text().count("on GPU") >= 5, f"{path} was not made by OpenCL"
    ours, theirs = (numpy.frombuffer(path.read_bytes().split(b"\n", 3)[3], "<f4") for path in paths)
    compare("darktable", ours, theirs, 1 / 1024)


for entry in FILTERS if EXTENT == "full" else FILTERS[:3]:
    check_filter(*entry)
if EXTENT == "full":
    check_darktable()
