# shellcheck shell=bash
# The releases that today's code must stay compatible with. Each has a folder, named after its commit, among
# the tests' resources.

# shellcheck source=scripts/toolchain.sh
source "$(dirname "${BASH_SOURCE[0]}")/toolchain.sh"

# Builds each from the history, once. The tests cannot, because the lab has no network.
need_releases() {
  local folder commit work
  export FAIRLEAD_RELEASES=$fairlead_cache/released
  for folder in e2e/src/test/resources/released/*/; do
    commit=$(basename "$folder")
    [[ ! -d $FAIRLEAD_RELEASES/$commit ]] || continue
    git cat-file -e "$commit^{commit}" 2>/dev/null ||
      fail "The tests upgrade from the release at commit $commit, which this checkout's history lacks.
Run them in a full clone, or after git fetch --unshallow."
    step "Building the release at commit $commit"
    mkdir -p "$FAIRLEAD_RELEASES"
    work=$(mktemp -d "$FAIRLEAD_RELEASES/building.XXXXXX")
    if ! { git archive "$commit" | tar --extract --directory "$work" &&
      (cd "$work" && ./mvnw --batch-mode --quiet package -DskipTests --projects '!e2e'); }; then
      rm -rf "$work"
      fail "The release at commit $commit did not build."
    fi
    mv --no-target-directory "$work" "$FAIRLEAD_RELEASES/$commit"
  done
}
