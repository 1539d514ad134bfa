#!/usr/bin/env bash
# Builds a guest's kernel, initramfs and disk from Debian's packages. The guest named laptop gets Docker and kind too.
# Usage: build-disk.sh OUTPUT_FOLDER NAME amd64|arm64 [PROGRAM...]
set -euo pipefail
output=$1 guest=$2 arch=$3
shift 3
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=e2e/guest/parts.sh
source "$here/parts.sh"
packages=(busybox-static dash mount kmod iproute2 iptables nftables ipset ipvsadm conntrack containerd runc
  containernetworking-plugins netbase)
[[ $guest != laptop ]] || packages+=(docker.io docker-cli kind bash coreutils findutils grep sed tar curl)
# The arm64 kernel has the 16 KiB pages of a Raspberry Pi 5.
kernel=linux-image-${arch/arm64/arm64-16k}

work_beside "$output"
root=$work/root made=$work/made

make_root() {
  download_packages "$(private_apt apt-cache show --no-all-versions "$kernel" | awk '$1 == "Depends:" { print $2 }')"
  unpack_packages "$root" "${packages[@]}"
  mkdir -p "$root"/{dev,proc,sys,run,tmp,share,images,busybox,var/log} "$made"
  rm -rf "$root/var/run"
  ln -s /run "$root/var/run"
  echo root:x:0:0::/:/bin/sh >"$root/etc/passwd"
  touch "$root/etc/resolv.conf"
}

make_initramfs() {
  local version early=$work/initramfs module name
  version=$(ls "$root/usr/lib/modules")
  depmod --basedir "$root" "$version"
  mv "$root/boot/vmlinuz-$version" "$made/kernel"
  mkdir -p "$early"/{bin,dev,disk,modules}
  cp "$root/usr/bin/busybox" "$early/bin"
  cp "$here/early-init" "$early/init"
  modprobe --dirname "$root" --set-version "$version" --config /dev/null --show-depends --all \
    virtio_pci virtio_blk crc32c_generic ext4 9pnet_virtio 9p | awk '$1 == "insmod" && !seen[$2]++ { print $2 }' |
    while read -r module; do
      name=$(basename "$module" .xz)
      xz --decompress --stdout "$module" >"$early/modules/$name"
      echo "$name" >>"$early/modules/order"
    done
  (cd "$early" && find . | cpio --quiet --create --format=newc --owner=0:0) >"$made/initramfs"
}

read_package_lists
make_root
make_initramfs
write_stand_in_images "$root/usr/bin/busybox" lab.invalid/pause:1 "$root/images"
[[ $# == 0 ]] || cp "$@" "$root/usr/local/bin"
mke2fs -q -t ext4 -E lazy_itable_init=0 -d "$root" "$made/disk" 16G >/dev/null
mv "$made" "$output"
