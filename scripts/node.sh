# shellcheck shell=bash
# What ./dev node needs besides the lab.

# shellcheck source=scripts/image.sh
source "$(dirname "${BASH_SOURCE[0]}")/image.sh"
# shellcheck source=scripts/released.sh
source "$(dirname "${BASH_SOURCE[0]}")/released.sh"

guest_parts=(scripts/debian.sh e2e/guest/{parts.sh,web-server} examples/quick-start/web.yaml)

# Links e2e/target/guests/NAME to a cached guest, which is built again whenever its recipe changes.
# Takes NAME ARCH [PROGRAM...].
need_guest() {
  local name=$1 arch=$2 recipe folder
  shift 2
  recipe=$(cat "${guest_parts[@]}" e2e/guest/{build-disk.sh,early-init} "$@" | cksum)
  folder=$fairlead_cache/guests/$name-$arch-${recipe%% *}
  if [[ ! -d $folder ]]; then
    step "Building the disk of the $arch guest from Debian's packages"
    rm -rf "$fairlead_cache/guests/$name-$arch"-*
    e2e/guest/build-disk.sh "$name" "$arch" "$folder" "$@"
  fi
  mkdir -p e2e/target/guests
  ln -sfn "$folder" "e2e/target/guests/$name"
}

need_emulators() {
  command -v apt-get >/dev/null || fail "The guests are built from Debian's packages, which takes apt-get."
  need_packages qemu-system-x86_64:qemu-system-x86 qemu-system-aarch64:qemu-system-arm qemu-aarch64:qemu-user \
    depmod:kmod cpio:cpio xz:xz-utils mke2fs:e2fsprogs openssl:openssl
}

need_guests() {
  need_emulators
  need_programs kube-scheduler kubelet
  need_guest guest "$(own_architecture)" "$(command -v kubelet)" "$(command -v kube-proxy)"
  need_guest pi arm64
}

# Links e2e/target/guests/node-image.tar to a cached image, which is built again whenever its recipe changes.
need_node_image() {
  local recipe file
  recipe=$({
    cat "${guest_parts[@]}" e2e/guest/build-node-image.sh
    find e2e/guest/node-image -type f -exec cksum {} + | sort
  } | cksum)
  file=$fairlead_cache/guests/node-image-$kubernetes_version-${recipe%% *}.tar
  if [[ ! -f $file ]]; then
    step "Building a node's image from Debian's packages"
    rm -rf "$fairlead_cache/guests/node-image-$kubernetes_version"-*
    e2e/guest/build-node-image.sh "$(own_architecture)" "$file"
  fi
  ln -sf "$file" e2e/target/guests/node-image.tar
}

need_laptop_guest() {
  need_emulators
  need_packages ip:iproute2 unshare:util-linux setpriv:util-linux mmdebstrap:mmdebstrap
  need_programs kube-{apiserver,controller-manager,scheduler,proxy} kubelet kubeadm kubectl helm minikube
  need_guest laptop "$(own_architecture)" "$(command -v kubectl)" "$(command -v helm)" "$(command -v minikube)"
  need_node_image
}

# Takes kind or minikube, and tells whether this machine has it, a Docker engine and its official node image.
runs_here() {
  if ! command -v "$1" >/dev/null || ! docker info >/dev/null 2>&1; then return 1; fi
  if [[ $1 == kind ]]; then
    docker image inspect "$KIND_NODE_IMAGE" >/dev/null 2>&1 || docker pull "$KIND_NODE_IMAGE"
  else
    minikube start --download-only
  fi
}

# The lab has no network, so all that ./dev release and its tests need must be here before it starts.
need_rehearsal() {
  need_packages docker-registry:docker-registry readelf:binutils
  need_programs crane cosign syft
  need_released_image 662818c
}
