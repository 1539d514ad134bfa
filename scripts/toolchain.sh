# shellcheck shell=bash
# Finds or installs the programs that ./dev needs: the machine's own first, then conda-forge's,
# then the makers' release downloads.

# shellcheck source=scripts/find-jdk.sh
source "$(dirname "${BASH_SOURCE[0]}")/find-jdk.sh"

kubernetes_version=${FAIRLEAD_KUBERNETES:-1.34.3}
kubernetes_version=${kubernetes_version#v}
helm_version=${FAIRLEAD_HELM:-4.2.0}
helm_version=${helm_version#v}
# A chosen version has links of its own, so that a run on it changes nothing for a run on the default.
kubernetes_links=$fairlead_cache/${FAIRLEAD_KUBERNETES:+kubernetes-$kubernetes_version/}bin
helm_links=$fairlead_cache/${FAIRLEAD_HELM:+chosen-helm-$helm_version/}bin
export PATH="${FAIRLEAD_KUBERNETES:+$kubernetes_links:}${FAIRLEAD_HELM:+$helm_links:}$fairlead_cache/bin:$PATH:/usr/sbin:/sbin"

etcd_version=3.4.16
minikube_version=1.38.1
mkdocs_material_version=9.7.6
actionlint_version=1.7.12
grpcurl_version=1.9.3
prometheus_version=2.34.0
cosign_version=3.0.4
crane_version=0.21.6
syft_version=1.44.0
graalvm_version=25.0.2
jdk_version=25.0.2
jdk_build=10

step() { echo "==> $*" >&2; }

fail() {
  echo "$*" >&2
  exit 1
}

# Sets version, version_flag, conda_package, url, checksum_url and links for a program.
describe() {
  local arch=amd64 jdk_arch=x64 os=linux
  [[ $(uname -s) != Darwin ]] || os=darwin
  case $(uname -m) in aarch64 | arm64) arch=arm64 jdk_arch=aarch64 ;; esac
  version_flag=(--version) links=$fairlead_cache/bin
  case $1 in
    kube*)
      version=$kubernetes_version conda_package=kubernetes-server links=$kubernetes_links
      [[ $version =~ ^1\.[0-9]+\.[0-9]+$ ]] || fail "FAIRLEAD_KUBERNETES must be a whole version, such as 1.31.4, not $version."
      url=https://dl.k8s.io/release/v$version/bin/$os/$arch/$1 checksum_url=$url.sha256
      [[ $1 != kubectl ]] || conda_package=kubernetes-client version_flag=(version --client)
      [[ $1 != kubeadm ]] || version_flag=(version --output short)
      ;;
    minikube)
      version=$minikube_version conda_package=minikube version_flag=(version)
      url=https://github.com/kubernetes/minikube/releases/download/v$version/minikube-linux-$arch checksum_url=$url.sha256
      ;;
    etcd)
      version=$etcd_version conda_package=etcd
      url=https://github.com/etcd-io/etcd/releases/download/v$version/etcd-v$version-linux-$arch.tar.gz
      checksum_url=${url%/*}/SHA256SUMS
      ;;
    helm)
      version=$helm_version conda_package=kubernetes-helm version_flag=(version) links=$helm_links
      url=https://get.helm.sh/helm-v$version-$os-$arch.tar.gz checksum_url=$url.sha256sum
      ;;
    actionlint)
      version=$actionlint_version conda_package=actionlint
      url=https://github.com/rhysd/actionlint/releases/download/v$version/actionlint_${version}_${os}_$arch.tar.gz
      checksum_url=${url%/*}/actionlint_${version}_checksums.txt
      ;;
    cosign)
      version=$cosign_version conda_package=cosign version_flag=(version)
      url=https://github.com/sigstore/cosign/releases/download/v$version/cosign-linux-$arch
      checksum_url=${url%/*}/cosign_checksums.txt
      ;;
    crane)
      version=$crane_version conda_package=crane version_flag=(version)
      url=https://github.com/google/go-containerregistry/releases/download/v$version
      checksum_url=$url/checksums.txt url+=/go-containerregistry_Linux_${arch/amd64/x86_64}.tar.gz
      ;;
    syft)
      version=$syft_version conda_package=syft
      url=https://github.com/anchore/syft/releases/download/v$version/syft_$version
      checksum_url=${url}_checksums.txt url+=_linux_$arch.tar.gz
      ;;
    grpcurl)
      version=$grpcurl_version conda_package=grpcurl
      url=https://github.com/fullstorydev/grpcurl/releases/download/v$version/grpcurl_$version
      checksum_url=${url}_checksums.txt url+=_${os/darwin/osx}_${arch/amd64/x86_64}.tar.gz
      ;;
    prometheus)
      version=$prometheus_version conda_package=prometheus
      url=https://github.com/prometheus/prometheus/releases/download/v$version/prometheus-$version.linux-$arch.tar.gz
      checksum_url=${url%/*}/sha256sums.txt
      ;;
    jdk)
      version=$jdk_version conda_package=openjdk
      url=https://github.com/adoptium/temurin25-binaries/releases/download/jdk-$version%2B$jdk_build
      url+=/OpenJDK25U-jdk_${jdk_arch}_${os/darwin/mac}_hotspot_${version}_$jdk_build.tar.gz checksum_url=$url.sha256.txt
      ;;
    mkdocs) version=$mkdocs_material_version conda_package=mkdocs-material ;;
    graalvm)
      version=$graalvm_version
      # No later one is made for Intel's Macs.
      [[ $os-$arch != darwin-amd64 ]] || version=25.0.1
      url=https://github.com/graalvm/graalvm-ce-builds/releases/download/jdk-$version
      url+=/graalvm-community-jdk-${version}_${os/darwin/macos}-${jdk_arch}_bin.tar.gz checksum_url=$url.sha256
      ;;
    *) fail "No pinned version of $1." ;;
  esac
}

# Fetches a file into a folder, checks it, and unpacks it if it is an archive.
download() {
  local folder=$1 file=${url##*/} sums expected digest=(sha256sum)
  command -v sha256sum >/dev/null || digest=(shasum -a 256)
  # FAIRLEAD_MIRROR serves https://HOST/PATH as MIRROR/HOST/PATH.
  local origin=${FAIRLEAD_MIRROR:-https:/}
  sums=$(curl --fail --silent --show-error --location "$origin/${checksum_url#https://}") ||
    fail "Could not download $checksum_url."
  curl --fail --progress-bar --location --output "$folder/$file" "$origin/${url#https://}" ||
    fail "Could not download $url."
  expected=$(awk -v file="$file" 'NF == 1 || $2 == file { print $1 }' <<<"$sums")
  if [[ $("${digest[@]}" <"$folder/$file") != "$expected  -" ]]; then
    rm -r "$folder"
    fail "$file does not match its published checksum, so it was not installed."
  fi
  if [[ $file == *.tar.gz ]]; then
    tar --extract --no-same-owner --file "$folder/$file" --directory "$folder"
    rm "$folder/$file"
  else
    chmod +x "$folder/$file"
    # cosign's is named after its platform.
    [[ $file != *-linux-* ]] || mv "$folder/$file" "$folder/${file%%-linux-*}"
  fi
}

install_into_cache() {
  local folder=$fairlead_cache/$1-$version conda
  rm -rf "$folder"
  if conda=$(command -v micromamba || command -v mamba || command -v conda); then
    step "Installing $1 $version from conda-forge"
    "$conda" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge \
      "$conda_package=$version" >&2
  elif [[ $1 == mkdocs ]]; then
    step "Installing $conda_package $version from PyPI"
    python3 -m venv "$folder" >&2 || fail "Install Python 3 with its module venv (Debian's python3-venv), then run this again."
    "$folder/bin/pip" install --quiet --disable-pip-version-check --only-binary :all: "$conda_package==$version" >&2 ||
      fail "Could not install $conda_package from PyPI."
  else
    [[ $(uname -s) == Linux || $url != *[Ll]inux* ]] || fail "Install $1 $version, then run this again."
    step "Downloading $1 $version"
    mkdir -p "$folder"
    download "$folder"
  fi
}

need_programs() {
  local program
  for program in "$@"; do
    describe "$program"
    # Any patch release of the pinned version will do.
    [[ " $("$program" "${version_flag[@]}" 2>&1)" != *[v\ ]"${version%.*}."* ]] || continue
    # Some builds, such as conda-forge's of Prometheus, do not know their own version.
    [[ ! -x $links/$program || $(readlink "$links/$program") != */"$program-$version"/* ]] || continue
    install_into_cache "$program"
    mkdir -p "$links"
    ln -sf "$(find "$fairlead_cache/$program-$version" -type f -name "$program" -perm -u+x -print -quit)" "$links/$program"
    hash -r
  done
}

need_jdk() { need_jdk_with javac; }

# Takes the arguments of find_jdk.
need_jdk_with() {
  if ! JAVA_HOME=$(find_jdk "$@"); then
    describe jdk
    install_into_cache jdk
    JAVA_HOME=$(find_jdk "$@") || fail "The JDK in $fairlead_cache is incomplete. Delete it and run this again."
  fi
  export JAVA_HOME
}

# Takes PROGRAM:PACKAGE or LIBRARY.so:PACKAGE. These must suit the kernel and C library, so they
# come from the distribution.
need_packages() {
  local pair missing=() as_root=()
  for pair in "$@"; do
    case ${pair%:*} in
      *.so) [[ $(ldconfig -p) == *"${pair%:*}"* ]] ;;
      *) command -v "${pair%:*}" >/dev/null ;;
    esac || missing+=("${pair#*:}")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  [[ $EUID == 0 ]] || as_root=(sudo)
  if ! command -v apt-get >/dev/null || ! command -v "${as_root[0]:-env}" >/dev/null; then
    fail "Install these packages (Debian's names), then run this again: ${missing[*]}"
  fi
  step "Installing ${missing[*]} with ${as_root[*]:+sudo }apt-get"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${missing[@]}" >&2
}
