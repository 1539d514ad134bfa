#!/usr/bin/env bash
# Builds a guest's kernel, initramfs and disk from Debian's packages.
# Usage: build-disk.sh amd64|arm64 OUTPUT_FOLDER [PROGRAM...]
set -euo pipefail
arch=$1 output=$2
shift 2
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=scripts/debian.sh
source "$here/../../scripts/debian.sh"
packages=(busybox-static dash mount kmod iproute2 iptables nftables ipset ipvsadm conntrack containerd runc
  containernetworking-plugins netbase)
# The arm64 kernel has the 16 KiB pages of a Raspberry Pi 5.
kernel=linux-image-${arch/arm64/arm64-16k}

mkdir -p "$(dirname "$output")"
work=$(mktemp -d "$output.XXXXXX")
trap 'rm -rf "$work"' EXIT
root=$work/root made=$work/made

# Unpacking runs none of the packages' scripts, so the few links that those would make are made here.
unpack_packages() {
  local file program
  private_apt apt-get install --yes --download-only --no-install-recommends "${packages[@]}"
  download_packages "$(private_apt apt-cache show --no-all-versions "$kernel" | awk '$1 == "Depends:" { print $2 }')"
  mkdir -p "$root"/{usr/{bin,sbin,lib,lib64,local/bin},dev,proc,sys,run,tmp,share,images,busybox,var/log} "$made"
  ln -s usr/{bin,sbin,lib,lib64} "$root"
  for file in "$work"/debs/*.deb; do
    dpkg-deb --fsys-tarfile "$file" | tar --extract --keep-directory-symlink --no-same-owner --no-same-permissions \
      --directory "$root"
  done
  for program in ip{,6}tables; do
    for file in "$program"{,-save,-restore}; do ln -sf xtables-nft-multi "$root/usr/sbin/$file"; done
  done
  rm -rf "$root"/usr/share/{doc,locale,man} "$root/var/run"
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

# No registry is within the lab's reach, so busybox stands in for the pause image and for a web server.
make_images() {
  local files=$work/busybox
  mkdir -p "$files"/{bin,tmp}
  chmod 1777 "$files/tmp"
  cp "$root/usr/bin/busybox" "$here/web-server" "$files/bin"
  write_image "$files" lab.invalid/pause:1 '{"Entrypoint": ["/bin/busybox", "sleep", "inf"]}' "$root/images/pause.tar"
  write_image "$files" lab.invalid/web:1 '{"Entrypoint": ["/bin/web-server"]}' "$root/images/web.tar"
}

read_package_lists
unpack_packages
make_initramfs
make_images
[[ $# == 0 ]] || cp "$@" "$root/usr/local/bin"
mke2fs -q -t ext4 -E lazy_itable_init=0 -d "$root" "$made/disk" 8G >/dev/null
mv "$made" "$output"
