#!/bin/bash
# conda.sh FOLDER    builds the committed tree in a root that holds only a base system and the conda environment, and
# runs a program of each language there. The folder keeps the root and the environment for the next time.
set -euo pipefail
top=$(realpath "$(dirname "$0")/../..")
mkdir -p "$1"
folder=$(realpath "$1")
root=$folder/root

[[ -d $root ]] || mmdebstrap --quiet --variant=essential bookworm "$root"
# With the oldest C library that Heddle builds with.
[[ -d $folder/environment ]] || micromamba create --yes --quiet --prefix "$folder/environment" --file "$top/environment.yml" \
    "sysroot_linux-$(uname -m | sed s/x86_//)=2.28"
rm -rf "$folder/repository"
git clone --quiet --bare "$top" "$folder/repository"
# The build downloads four of Debian's packages, for which it needs this machine's view of the network.
cp -L /etc/{hosts,resolv.conf} "$root/etc"
cp -L /etc/ssl/certs/ca-certificates.crt "$folder/certificates"

cat >"$folder/inside.sh" <<'END'
set -eux
[[ ! -e /usr/bin/cc && ! -e /usr/include/stdio.h && ! -e /usr/bin/make ]]
cd "$HOME"
if [[ -d heddle ]]; then git -C heddle pull --quiet; else git clone --quiet "file://$HOME/repository" heddle; fi
cd heddle
make demo
make install PREFIX="$CONDA_PREFIX"
tests/install/first_programs.sh
END

# shellcheck disable=SC2016
unshare --user --map-root-user --mount bash -ec '
    mkdir -p "$1$2"
    mount --bind "$2" "$1$2"
    mount --rbind /dev "$1/dev"
    mount --rbind /proc "$1/proc"
    mount --rbind /sys "$1/sys"
    exec chroot "$1" env -i HOME="$2" CONDA_PREFIX="$2/environment" PATH="$2/environment/bin:/usr/bin" \
        SSL_CERT_FILE="$2/certificates" bash "$2/inside.sh"' - "$root" "$folder"
