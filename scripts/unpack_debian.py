#!/usr/bin/env python3
"""unpack_debian.py FOLDER PACKAGE...: unpacks Debian's packages into the folder, on any system and with no root.

It is for their headers and data, which suit any machine. DEBIAN_MIRROR names a mirror other than Debian's own.
"""
import email
import hashlib
import io
import lzma
import os
import sys
import tarfile
import urllib.request
from typing import Iterator, NamedTuple

MIRROR = os.environ.get("DEBIAN_MIRROR", "https://deb.debian.org")
ARCHIVES = (("debian-security", "bookworm-security"), ("debian", "bookworm"))


class Package(NamedTuple):
    name: str
    url: str
    sha256: str


def download(url: str) -> bytes:
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            return bytes(response.read())
    except OSError as error:
        sys.exit(f"{url} does not load ({error}). Set DEBIAN_MIRROR, or install the likes of: {' '.join(sys.argv[2:])}")


def find_packages(wanted: set[str]) -> Iterator[Package]:
    for archive, suite in ARCHIVES:
        index = lzma.decompress(download(f"{MIRROR}/{archive}/dists/{suite}/main/binary-amd64/Packages.xz")).decode()
        for paragraph in index.split("\n\n"):
            name = paragraph.partition("\n")[0].removeprefix("Package: ")
            if name in wanted:
                wanted.remove(name)
                fields = email.message_from_string(paragraph)
                yield Package(name, f"{MIRROR}/{archive}/{fields['Filename']}", fields["SHA256"])
    if wanted:
        sys.exit(f"Debian has no {' or '.join(sorted(wanted))}.")


def data_of(package: bytes) -> bytes:
    """A package is an ar archive, whose members have headers of 60 bytes."""
    offset = len(b"!<arch>\n")
    while True:
        header, offset = package[offset:offset + 60], offset + 60
        size = int(header[48:58])
        if header.startswith(b"data.tar"):
            return package[offset:offset + size]
        offset += size + size % 2


def main() -> None:
    folder, names = sys.argv[1], sys.argv[2:]
    print(f"Unpacking Debian's {', '.join(names)} into {folder}.", flush=True)
    for package in list(find_packages(set(names))):
        content = download(package.url)
        if hashlib.sha256(content).hexdigest() != package.sha256:
            sys.exit(f"{package.url} is not the file that Debian's index lists.")
        with tarfile.open(fileobj=io.BytesIO(data_of(content))) as data:
            for member in data:
                name = os.path.normpath(member.name)
                source = data.extractfile(member) if member.isfile() and name.startswith("usr/") else None
                if source:
                    path = os.path.join(folder, name)
                    os.makedirs(os.path.dirname(path), exist_ok=True)
                    with open(path, "wb") as file:
                        file.write(source.read())


main()
