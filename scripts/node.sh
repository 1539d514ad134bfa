# shellcheck shell=bash
# What ./dev node needs besides the lab.

# shellcheck source=scripts/image.sh
source "$(dirname "${BASH_SOURCE[0]}")/image.sh"
# shellcheck source=scripts/released.sh
source "$(dirname "${BASH_SOURCE[0]}")/released.sh"

guest_parts=(scripts/debian.sh e2e/guest/{parts.sh,web-server} examples/quick-start/web.yaml)

# Links e2e/target/guests/NAME to the cache, where it is built again whenever its recipe changes.
# Takes NAME VARIANT BUILDER [ARGUMENT...], and gives the builder the output's path first.
# Standard input has the rest of the recipe.
need_built() {
  local name=$1 stem=$fairlead_cache/guests/$1-$2 builder=$3 recipe
  shift 3
  recipe=$(cat "${guest_parts[@]}" "$builder" - | cksum)
  if [[ ! -e $stem-${recipe%% *} ]]; then
    step "Building $name from Debian's packages"
    rm -rf "$stem"-*
    "$builder" "$stem-${recipe%% *}" "$@" </dev/null
  fi
  mkdir -p e2e/target/guests
  ln -sfn "$stem-${recipe%% *}" "e2e/target/guests/$name"
}

# Takes NAME ARCH [PROGRAM...].
need_guest() {
  cat e2e/guest/early-init "${@:3}" | need_built "$1" "$2" e2e/guest/build-disk.sh "$@"
}

need_emulators() {
  command -v apt-get >/dev/null || fail "The guests are built from Debian's packages, which takes apt-get."
  need_packages qemu-aarch64:qemu-user depmod:kmod cpio:cpio xz:xz-utils mke2fs:e2fsprogs openssl:openssl
  need_built qemu "$(own_architecture)" e2e/guest/build-emulators.sh "$(own_architecture)" </dev/null
}

need_guests() {
  need_emulators
  need_programs kube-scheduler kubelet
  need_guest guest "$(own_architecture)" "$(command -v kubelet)" "$(command -v kube-proxy)"
  need_guest pi arm64
}

need_laptop_guest() {
  need_emulators
  need_packages ip:iproute2 unshare:util-linux setpriv:util-linux mmdebstrap:mmdebstrap
  need_programs kube-{apiserver,controller-manager,scheduler,proxy} kubelet kubeadm kubectl helm minikube
  need_guest laptop "$(own_architecture)" "$(command -v kubectl)" "$(command -v helm)" "$(command -v minikube)"
  find e2e/guest/node-image -type f -exec cksum {} + | sort |
    need_built node-image.tar "$kubernetes_version" e2e/guest/build-node-image.sh "$(own_architecture)"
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
