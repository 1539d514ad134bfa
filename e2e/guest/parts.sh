# shellcheck shell=bash
# What the guests' disks and the node image are both made of. The caller sets arch, and calls work_beside.
# shellcheck disable=SC2154

# shellcheck source=scripts/debian.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/debian.sh"

# Sets work to a folder that lasts until the script ends. From there a finished output moves into its place in one step.
work_beside() {
  mkdir -p "$(dirname "$1")"
  work=$(mktemp -d "$1.XXXXXX")
  trap 'rm -rf "$work"' EXIT
}

# Takes FOLDER PACKAGE..., and also unpacks what download_packages has fetched. That runs none of the packages'
# scripts, so the few links that those would make are made here.
unpack_packages() {
  local root=$1 file program
  shift
  private_apt apt-get install --yes --download-only --no-install-recommends "$@"
  mkdir -p "$root"/usr/{bin,sbin,lib,lib64,local/bin}
  ln -s usr/{bin,sbin,lib,lib64} "$root"
  for file in "$work"/debs/*.deb; do
    dpkg-deb --fsys-tarfile "$file" | tar --extract --keep-directory-symlink --no-same-owner --no-same-permissions \
      --directory "$root"
  done
  for program in ip{,6}tables; do
    for file in "$program"{,-save,-restore}; do ln -sf xtables-nft-multi "$root/usr/sbin/$file"; done
  done
  rm -rf "$root"/usr/share/{doc,locale,man}
}

# No registry is within the lab's reach, so busybox stands in for the pause image and for the examples' web server.
# Takes BUSYBOX PAUSE_NAME FOLDER.
write_stand_in_images() {
  local files=$work/busybox here
  here=$(dirname "${BASH_SOURCE[0]}")
  mkdir -p "$files"/{bin,tmp}
  chmod 1777 "$files/tmp"
  cp "$1" "$here/web-server" "$files/bin"
  write_image "$files" "$2" '{"Entrypoint": ["/bin/busybox", "sleep", "inf"]}' "$3/pause.tar"
  write_image "$files" "$(sed -n 's/^ *image: //p' "$here/../../examples/quick-start/web.yaml")" \
    '{"Entrypoint": ["/bin/web-server"]}' "$3/web.tar"
}
