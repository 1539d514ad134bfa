#!/usr/bin/env bash
# Assembles the base image from Debian's packages: a Java runtime cut down with jlink, libpcap, and the
# libraries that they load. It runs nothing of the target architecture, and needs no root.
# Usage: base-image.sh amd64|arm64 OUTPUT.tar
set -euo pipefail
arch=$1 output=$2
suite=trixie
mirror=${FAIRLEAD_DEBIAN_MIRROR:-http://deb.debian.org}
keyring=/usr/share/keyrings/debian-archive-keyring.gpg
libraries=(libc6 libgcc-s1 libstdc++6 zlib1g libpcap0.8t64 libdbus-1-3 libsystemd0 libcap2 libibverbs1
  libnl-3-200 libnl-route-3-200)
modules=java.base,java.logging,java.management,java.naming,java.net.http,java.sql,java.xml
modules+=,jdk.httpserver,jdk.management,jdk.net,jdk.unsupported

mkdir -p "$(dirname "$output")"
work=$(mktemp -d "$output.XXXXXX")
trap 'rm -rf "$work"' EXIT
root=$work/root

# apt gets a state of its own, so the machine's packages and sources play no part.
download_packages() {
  mkdir -p "$work/lists/partial" "$work/debs"
  touch "$work/status"
  cat >"$work/sources.list" <<TEXT
deb [signed-by=$keyring] $mirror/debian $suite main
deb [signed-by=$keyring] $mirror/debian-security $suite-security main
TEXT
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$work/lists" -o "Dir::State::Status=$work/status" -o "Dir::Cache=$work"
    -o "APT::Architecture=$arch" -o "APT::Architectures=$arch" -o Acquire::Languages=none
    -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update --error-on=any
  (cd "$work/debs" && "${apt[@]}" download "${libraries[@]}" openjdk-25-{jdk,jre}-headless)
}

# The record under status.d is where vulnerability scanners look in an image without dpkg.
record() { dpkg-deb --field "$work/debs/$1"_*.deb >"$root/var/lib/dpkg/status.d/$1"; }

unpack_libraries() {
  mkdir -p "$root"/{etc,tmp,usr/lib,usr/lib64,var/lib/dpkg/status.d}
  ln -s usr/lib usr/lib64 "$root"
  local package
  for package in "${libraries[@]}"; do
    dpkg-deb --extract "$work/debs/$package"_*.deb "$root"
    record "$package"
  done
  rm -rf "$root"/usr/lib/*/gconv "$root"/usr/share/{gcc,gdb,lintian}
  find "$root/usr/share/doc" -type f ! -name copyright -delete
  printf '%s\n' root:x:0:0::/:/sbin/nologin fairlead:x:65532:65532::/:/sbin/nologin >"$root/etc/passwd"
  printf '%s\n' ID=debian "VERSION_CODENAME=$suite" VERSION_ID=13 >"$root/etc/os-release"
}

link_java() {
  dpkg-deb --extract "$work/debs"/openjdk-25-jdk-headless_*.deb "$work/jdk"
  dpkg-deb --extract "$work/debs"/openjdk-25-jre-headless_*.deb "$work/jdk"
  record openjdk-25-jre-headless
  "$JAVA_HOME/bin/jlink" --module-path "$work/jdk/usr/lib/jvm/java-25-openjdk-$arch/jmods" --add-modules "$modules" \
    --strip-java-debug-attributes --no-header-files --no-man-pages --output "$root/opt/java"
  # The JDK's modules hold libjvm with its debug symbols; the runtime package has it without.
  cp "$work/jdk/usr/lib/jvm/java-25-openjdk-$arch/lib/server/libjvm.so" "$root/opt/java/lib/server/"
}

# The layout of "docker save", which Jib reads as tar://FILE.
write_archive() {
  tar --create --file "$work/layer.tar" --directory "$root" --sort=name --mtime=@0 --owner=0 --group=0 \
    --numeric-owner --mode=u+w,go+rX .
  local digest
  digest=$(sha256sum <"$work/layer.tar")
  cat >"$work/config.json" <<TEXT
{"os": "linux", "architecture": "$arch", "config": {"Env": ["PATH=/opt/java/bin"]},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:${digest%% *}"]}}
TEXT
  echo '[{"Config": "config.json", "RepoTags": ["fairlead-base:latest"], "Layers": ["layer.tar"]}]' >"$work/manifest.json"
  tar --create --file "$work/base.tar" --directory "$work" manifest.json config.json layer.tar
  mv "$work/base.tar" "$output"
}

download_packages
unpack_libraries
link_java
write_archive
