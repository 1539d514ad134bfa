# shellcheck shell=bash
# ./dev image.

# shellcheck source=scripts/native.sh
source "$(dirname "${BASH_SOURCE[0]}")/native.sh"

# CRI-O would look for a name without a registry in its search registries, and never among the loaded images.
local_image=localhost/fairlead

product_version() { sed -n 's|.*<revision>\(.*\)</revision>|\1|p' pom.xml; }

own_architecture() {
  case $(uname -m) in
    aarch64 | arm64) echo arm64 ;;
    *) echo amd64 ;;
  esac
}

# Prints the name of a container engine that runs.
container_engine() {
  local engine
  for engine in docker podman nerdctl; do
    if "$engine" info >/dev/null 2>&1; then
      echo "$engine"
      return
    fi
  done
  return 1
}

# The name has the recipe's checksum, so the base is assembled again whenever its recipe changes.
debian_base_file() {
  local recipe
  recipe=$(cat scripts/{base-image,debian}.sh | cksum)
  echo "$fairlead_cache/images/base-$1-${recipe%% *}.tar"
}

can_have_debian_base() {
  [[ -f $(debian_base_file "$1") ]] || command -v apt-get >/dev/null || container_engine >/dev/null
}

# Takes ARCH, and prints the archive. The engine may run on another machine, as after minikube docker-env, so the
# container mounts no folder.
assemble_in_container() {
  COPYFILE_DISABLE=1 tar -cf - -C scripts base-image.sh debian.sh debian-13-keys.asc |
    "$(container_engine)" run --rm --interactive --env JAVA_HOME=/usr docker.io/library/debian:trixie-slim sh -ec \
      "{ tar -xf - -C /opt; apt-get update -qq
         apt-get install -y -qq --no-install-recommends openjdk-25-jdk-headless >/dev/null
         /opt/base-image.sh $1 /tmp/base.tar; } >&2
       cat /tmp/base.tar"
}

# Sets debian_base to the default base image.
need_debian_base() {
  local arch=$1 file
  file=$(debian_base_file "$arch")
  debian_base=tar://$file
  [[ ! -f $file ]] || return 0
  can_have_debian_base "$arch" || fail "Assembling the base image needs apt-get, or a running docker, podman or nerdctl.
Or give one that has Java 25 and libpcap: ./dev image --base IMAGE"
  step "Assembling the $arch base image from Debian's packages"
  if command -v apt-get >/dev/null; then
    # jlink takes the modules of its own release only, and Debian's are those of Java 25.
    (
      need_jdk_with jlink 25
      scripts/base-image.sh "$arch" "$file"
    )
  else
    mkdir -p "${file%/*}"
    assemble_in_container "$arch" >"$file.partial" || fail "The container could not assemble the base image."
    mv "$file.partial" "$file"
  fi
}

# Takes ARCH, and tells whether there is a native program of this code that the image can hold. It builds none.
has_native_for() {
  [[ $(uname -s) == Linux && $1 == "$(own_architecture)" && ${FAIRLEAD_RUNTIME:-} != jvm && -d $native_cache ]] &&
    build --projects dist --also-make && restore_native
}

# Sets image_runtime to the best runtime that the image has.
build_image() {
  local arch base="" target="" debian_base goal=buildTar native=()
  arch=$(own_architecture)
  while [[ $# -gt 0 ]]; do
    [[ $# -ge 2 ]] || fail "$1 needs a value. ./dev image takes --arch amd64|arm64, --base IMAGE and --push NAME."
    case $1 in
      --arch) arch=$(tr '[:upper:]' '[:lower:]' <<<"${2// /}") ;;
      --base) base=$2 ;;
      --push) target=$2 goal=build ;;
      *) fail "./dev image takes --arch amd64|arm64, --base IMAGE and --push NAME, not $1." ;;
    esac
    shift 2
  done
  [[ $arch == amd64 || $arch == arm64 ]] || fail "--arch must be amd64 or arm64, not $arch."
  need_jdk
  [[ -n $base ]] || need_debian_base "$arch"
  image_runtime=jvm
  if has_native_for "$arch"; then image_runtime=native native=("-Dimage.native=$PWD/$native_folder"); fi
  step "Building the $arch image"
  maven --quiet package -DskipTests --projects dist --also-make "-Dimage.base=${base:-$debian_base}" \
    ${native[@]+"${native[@]}"} "-Dimage.arch=$arch" "-Dimage.goal=$goal" "-Dimage.name=${target:-$local_image:$(product_version)}"
  step "Made ${target:-dist/target/image-$arch.tar}. Install it with --set runtime=$image_runtime."
}

checkout_checksum() {
  find . \( -name .git -o -name target ! -path '*/src/*' \) -prune -o -type f -exec cksum {} + | LC_ALL=C sort | cksum
}

# Takes ARCH. Any other build may have replaced one of these.
build_checksum() {
  { cksum dist/target/{lib/*,native/*,"image-$1.tar",jib-image.id} 2>/dev/null || true; } | LC_ALL=C sort | cksum
}

# Takes ARCH, and sets image_runtime. It builds the image unless nothing has changed since it last did.
need_current_image() {
  local arch=$1 record=dist/target/image-$1.made inputs
  # Taken before the build, so that an edit during it counts as a change.
  inputs="$(checkout_checksum) ${FAIRLEAD_RUNTIME:-any}"
  for image_runtime in native jvm; do
    if [[ -f $record && $(<"$record") == "$inputs $(build_checksum "$arch") $image_runtime" ]]; then
      step "The image is up to date"
      return
    fi
  done
  build_image --arch "$arch"
  echo "$inputs $(build_checksum "$arch") $image_runtime" >"$record"
}
