#!/usr/bin/env bash
# Builds a release archive for this machine's system and processor, and lists its checksum in SHA256SUMS.
# Usage: scripts/release.sh VERSION [FOLDER]    The folder is dist/ unless one is given.
set -euo pipefail

if [[ $# -lt 1 || $# -gt 2 || ! $1 =~ ^v[0-9][0-9A-Za-z.+-]*$ ]]; then
  echo "usage: $0 VERSION [FOLDER], with a version such as v1.2.0" >&2
  exit 2
fi
root=$(cd "$(dirname "$0")/.." && pwd)
version=$1
mkdir -p "${2:-$root/dist}"
out=$(cd "${2:-$root/dist}" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

name=loopcast_${version}_$(go env GOOS)_$(go env GOARCH)
mkdir -p "$work/$name/testdata"
cd "$root"
# The parser is C, so a build for another system needs that system's compiler in CC.
CGO_ENABLED=1 go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$work/$name/loopcast" ./cmd/loopcast
shopt -s nullglob
cp -R ./*.md docs examples "$work/$name"
cp -R testdata/examples "$work/$name/testdata"
tar -czf "$out/$name.tar.gz" -C "$work" "$name"

cd "$out"
sum=(sha256sum)
command -v sha256sum >/dev/null || sum=(shasum -a 256)
"${sum[@]}" loopcast_"$version"_*.tar.gz >SHA256SUMS
echo "$out/$name.tar.gz"
