#!/usr/bin/env bash
# Builds the files of a node's image for kind and minikube, as an archive for "docker import". No registry is within
# the lab's reach, so it is made of Debian's packages, kind's own start-up files and the Kubernetes on the PATH.
# Usage: build-node-image.sh OUTPUT.tar amd64|arm64
set -euo pipefail
output=$1 arch=$2
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=e2e/guest/parts.sh
source "$here/parts.sh"
packages=systemd,systemd-sysv,dbus,conntrack,iptables,nftables,iproute2,ethtool,mount,kmod,pigz,curl,jq,procps
packages+=,containerd,runc,containernetworking-plugins,openssh-server,openssl,sudo

work_beside "$output"
added=$work/added
version=$(kubeadm version --output short)

copy_programs() {
  local folder=$1 program
  shift
  mkdir -p "$folder"
  for program; do cp "$(command -v "$program")" "$folder"; done
}

add_kinds_files() {
  echo "deb-src $(sed -n '1s/^deb //p' "$work/sources.list")" >>"$work/sources.list"
  private_apt apt-get update --error-on=any
  (cd "$work" && private_apt apt-get source --download-only kind)
  tar --extract --file "$work"/kind_*.orig.tar.* --directory "$added" --no-same-owner --strip-components=4 \
    --wildcards '*/images/base/files'
}

# One image has all the programs, and goes by each name that kubeadm asks for.
add_the_clusters_images() {
  local root=$work/cluster names pause
  names=$(kubeadm config images list --kubernetes-version "$version")
  pause=$(grep /pause: <<<"$names")
  unpack_packages "$root" busybox-static dash util-linux iptables nftables conntrack
  download_packages etcd-server
  dpkg-deb --fsys-tarfile "$work"/debs/etcd-server_*.deb | tar --extract --no-same-owner --directory "$root" ./usr/bin/etcd
  copy_programs "$root/usr/local/bin" kube-{apiserver,controller-manager,scheduler,proxy}
  cp -r "$here"/node-image/cluster/. "$root"
  ln -s kube-scheduler "$root/usr/local/sbin/kube-controller-manager"
  mkdir "$added/images"
  write_image "$root" "$(grep -v /pause: <<<"$names" | paste -sd ' ')" '{"Entrypoint": ["/usr/local/bin/coredns"], "Env": ["GOGC=400"]}' \
    "$added/images/cluster.tar"
  write_stand_in_images "$root/usr/bin/busybox" "$pause" "$added/images"
  sed -i "s|sandbox_image = .*|sandbox_image = \"$pause\"|" "$added/etc/containerd/config.toml"
}

mkdir "$added"
read_package_lists
mapfile -t sources <"$work/sources.list"
add_kinds_files
add_the_clusters_images
copy_programs "$added/usr/bin" kubeadm kubelet kubectl
cp -r "$here"/node-image/node/. "$added"
echo "$version" >"$added/kind/version"
# shellcheck disable=SC2016 # mmdebstrap gives its hooks the image's folder as $1.
mmdebstrap --quiet --mode=unshare --variant=essential --architectures="$arch" --include="$packages" \
  --keyring="$debian_keys" --dpkgopt='path-exclude=/usr/share/'{doc,locale,man}'/*' \
  --customize-hook="sync-in '$added' /" --customize-hook='chroot "$1" sh /kind/finish' \
  "$suite" "$work/image.tar" "${sources[@]}"
mv "$work/image.tar" "$output"
