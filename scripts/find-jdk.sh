# shellcheck shell=bash
# Shared by ./dev and bin/fairlead.

fairlead_cache=${FAIRLEAD_CACHE:-${XDG_CACHE_HOME:-${HOME:-}/.cache}/fairlead}

# Prints the home of a Java 25 or later that has the given program. It reads release files,
# because starting each JVM to ask would slow every command.
find_jdk() {
  local program=$1 on_path home line
  on_path=$(command -v "$program") && on_path=$(readlink -f "$on_path")
  for home in "${JAVA_HOME:-}" "${on_path%/bin/*}" /usr/lib/jvm/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home "$fairlead_cache"/jdk-*/{lib/jvm,jdk-*}; do
    [[ -x $home/bin/$program && -r $home/release ]] || continue
    while read -r line; do
      if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]] && ((BASH_REMATCH[1] >= 25)); then
        echo "$home"
        return
      fi
    done <"$home/release"
  done
  # A version manager's shim, or the stub that macOS has, must be asked where its JDK is.
  [[ -n $on_path && -z ${2:-} ]] || return 1
  home=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p')
  JAVA_HOME=$home find_jdk "$program" asked
}
