#!/usr/bin/env bash
# Installs the committed loopcast in three ways outside the checkout, and has each copy advise in an empty folder.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
# Go makes its module cache read-only.
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
cd "$work"

# check WAY BINARY VERSION: the version is a pattern.
check() {
  local folder advice
  folder=$(mktemp -d "$work/empty.XXXXXX")
  advice=$(
    cd "$folder"
    env -i HOME="$folder" "$2" advise - --set n=10000000 <<'C'
#include <math.h>
void wave(int n, double *a) {
  for (int i = 0; i < n; i++)
    a[i] = sin(a[i]);
}
C
  )
  if ! grep -q '#pragma omp' <<<"$advice" || ! "$2" --version | grep -q "$3"; then
    printf 'FAIL %s: %s gave\n%s\n' "$1" "$("$2" --version)" "$advice" >&2
    exit 1
  fi
  echo "ok   $1: $("$2" --version)"
}

git clone --quiet "file://$root" clone
(cd clone && GOBIN=$work/from-clone go install -trimpath ./cmd/loopcast)
check "clone" "$work/from-clone/loopcast" loopcast

version=v0.0.1
archive=$(clone/scripts/release.sh "$version" dist)
sum=(sha256sum)
command -v sha256sum >/dev/null || sum=(shasum -a 256)
(cd dist && "${sum[@]}" -c SHA256SUMS >/dev/null)
mkdir from-archive
tar -xzf "$archive" -C from-archive --strip-components 1

module=$(go list -C clone -m)
versions=$work/proxy/$module/@v
mkdir -p "$versions"
echo "$version" >"$versions/list"
echo "{\"Version\": \"$version\"}" >"$versions/$version.info"
cp clone/go.mod "$versions/$version.mod"
git -C clone archive --format zip --prefix "$module@$version/" -o "$versions/$version.zip" HEAD

# No copy may lean on the source that it was built from.
rm -rf clone
check "release archive" "$work/from-archive/loopcast" "$version"

# A cache of its own keeps this made-up version out of the user's, whose downloads serve the dependencies.
GOPROXY=file://$work/proxy,file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY) GOSUMDB=off GOMODCACHE=$work/modules GOBIN=$work/from-proxy \
  go install -trimpath "$module/cmd/loopcast@$version"
chmod -R u+w modules
rm -rf modules
check "go install" "$work/from-proxy/loopcast" "$version"
