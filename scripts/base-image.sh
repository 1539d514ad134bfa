#!/usr/bin/env bash
# Assembles the base image from Debian's packages: a Java runtime cut down with jlink, libpcap, and the
# libraries that they load.
# Usage: base-image.sh amd64|arm64 OUTPUT.tar
set -euo pipefail
arch=$1 output=$2
# shellcheck source=scripts/debian.sh
source "$(dirname "${BASH_SOURCE[0]}")/debian.sh"
libraries=(libc6 libgcc-s1 libstdc++6 zlib1g libpcap0.8t64 libdbus-1-3 libsystemd0 libcap2 libibverbs1
  libnl-3-200 libnl-route-3-200)
modules=java.base,java.logging,java.management,java.naming,java.net.http,java.sql,java.xml
modules+=,jdk.httpserver,jdk.management,jdk.net,jdk.unsupported

mkdir -p "$(dirname "$output")"
work=$(mktemp -d "$output.XXXXXX")
trap 'rm -rf "$work"' EXIT
root=$work/root

# The record under status.d is where vulnerability scanners look in an image without dpkg.
record() { dpkg-deb --field "$work/debs/$1"_*.deb >"$root/var/lib/dpkg/status.d/$1"; }

unpack_libraries() {
  mkdir -p "$root"/{etc,tmp,usr/lib,usr/lib64,var/lib/dpkg/status.d}
  chmod 1777 "$root/tmp"
  ln -s usr/lib usr/lib64 "$root"
  local package
  for package in "${libraries[@]}"; do
    dpkg-deb --extract "$work/debs/$package"_*.deb "$root"
    record "$package"
  done
  # On arm64, JNA finds the library only under this name, since the image has no ldconfig to ask.
  local library
  for library in "$root"/usr/lib/*/libpcap.so.0.8; do ln -s libpcap.so.0.8 "${library%.0.8}"; done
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

read_package_lists
download_packages "${libraries[@]}" openjdk-25-{jdk,jre}-headless
unpack_libraries
link_java
write_image "$root" fairlead-base:latest '{"Env": ["PATH=/opt/java/bin"]}' "$output"
