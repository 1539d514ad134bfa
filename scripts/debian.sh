# shellcheck shell=bash
# Builds from Debian 13's packages on any machine that has apt. It runs nothing of the target
# architecture, and needs no root. The caller sets arch, and work to an empty folder.
# shellcheck disable=SC2154

suite=trixie
# Older systems, such as Ubuntu 22.04, do not know this release's keys. https://ftp-master.debian.org/keys.html lists them.
debian_keys=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/debian-13-keys.asc

# apt gets a state of its own, so the machine's packages, sources and keys play no part.
private_apt() {
  local program=$1
  shift
  "$program" -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=- \
    -o "Dir::Etc::Trusted=$work/none" -o "Dir::Etc::TrustedParts=$work/keys" -o "Dir::Etc::PreferencesParts=$work/parts" \
    -o "Dir::State::Lists=$work/lists" -o "Dir::State::Status=$work/status" -o "Dir::Cache=$work" \
    -o "Dir::State::extended_states=$work/states" -o "Dir::Cache::Archives=$work/debs" \
    -o "APT::Architecture=$arch" -o "APT::Architectures=$arch" -o Acquire::Languages=none \
    -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=true "$@"
}

read_package_lists() {
  local mirror=${FAIRLEAD_DEBIAN_MIRROR:-http://deb.debian.org}
  mkdir -p "$work"/{lists/partial,debs/partial,keys,parts}
  touch "$work/status"
  cp "$debian_keys" "$work/keys"
  printf 'deb %s main\n' "$mirror/debian $suite" "$mirror/debian-security $suite-security" >"$work/sources.list"
  private_apt apt-get update --error-on=any
}

# Into $work/debs, without what they depend on.
download_packages() { (cd "$work/debs" && private_apt apt-get download "$@"); }

# Writes a folder as an image in the layout of "docker save". Takes FOLDER NAMES CONFIG_JSON OUTPUT.tar, with a
# space between two names.
write_image() {
  local digest
  tar --create --file "$work/layer.tar" --directory "$1" --sort=name --mtime=@0 --owner=0 --group=0 \
    --numeric-owner --mode=u+w,go+rX .
  digest=$(sha256sum <"$work/layer.tar")
  cat >"$work/config.json" <<TEXT
{"os": "linux", "architecture": "$arch", "config": $3,
 "rootfs": {"type": "layers", "diff_ids": ["sha256:${digest%% *}"]}}
TEXT
  echo "[{\"Config\": \"config.json\", \"RepoTags\": [\"${2// /\", \"}\"], \"Layers\": [\"layer.tar\"]}]" >"$work/manifest.json"
  tar --create --file "$work/image.tar" --directory "$work" manifest.json config.json layer.tar
  mv "$work/image.tar" "$4"
}
