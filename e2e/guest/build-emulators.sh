#!/usr/bin/env bash
# Unpacks Debian 13's QEMU with its libraries, whatever this machine has. Before 8.1, QEMU now and then runs stale code
# in a guest with two processors, and the guest's kernel dies.
# Usage: build-emulators.sh OUTPUT_FOLDER amd64|arm64
set -euo pipefail
output=$1 arch=$2
# shellcheck source=e2e/guest/parts.sh
source "$(dirname "${BASH_SOURCE[0]}")/parts.sh"

work_beside "$output"
read_package_lists
unpack_packages "$work/root" qemu-system-x86 qemu-system-arm
cat >"$work/root/run" <<'TEXT'
#!/bin/bash
# Takes the name of an emulator, and its arguments.
usr=${0%/*}/usr libraries=$(echo "${0%/*}"/usr/lib/*-linux-gnu)
QEMU_MODULE_DIR=$libraries/qemu exec "$libraries"/ld-linux-*.so.? --library-path "$libraries" "$usr/bin/$1" \
  -L "$usr/share/qemu" -L "$usr/share/seabios" "${@:2}"
TEXT
chmod +x "$work/root/run"
mv "$work/root" "$output"
