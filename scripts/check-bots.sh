#!/usr/bin/env bash
# Shows that the real reviewdog keeps loopcast's findings under its diff filter, and that actionlint passes the example workflow.
# It installs both, as Go modules, into a temporary folder. Nothing is posted anywhere.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GOBIN=$work/bin PATH=$work/bin:$PATH

fail() {
  echo "FAIL $*" >&2
  exit 1
}

go install -C "$root" ./cmd/loopcast
cd "$work"
go install github.com/reviewdog/reviewdog/cmd/reviewdog@v0.20.3
go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
commit() {
  git add -A
  git -c user.name=Check -c user.email=check@example.com commit --quiet -m "$1"
}

# sweep OUTER INNER
sweep() {
  cat <<C
// loopcast: set n=8192
void scale(int n, float *a, const float *b) {
  int i, j;
  for ($1 = 0; $1 < n; $1++)
  for ($2 = 0; $2 < n; $2++)
    a[i * n + j] = 2 * b[i * n + j];
}
C
}

git init --quiet -b main repo
cd repo
mkdir "côté nord"
sweep i j >"côté nord/sweep.c"
commit "Add a sweep"
git checkout --quiet -b topic
sweep j i >"côté nord/sweep.c"
cat >faults.c <<'C'
double total(int n, const double *a) {
  double s = 0;
  #pragma omp parallel for
  for (int i = 0; i < n; i++)
    s += a[i];
  return s;
}
void twice(int n, double *a) {
  #pragma omp target teams distribute parallel for map(to: a[0:n])
  for (int i = 0; i < n; i++)
    a[i] *= 2;
}
C
commit "Swap the loops, and add two faults"

# kept FORMAT REF: what reviewdog keeps of the findings, given the diff from REF.
kept() { reviewdog -f="$1" -reporter=local -filter-mode=added -diff="git diff $2" <"$work/findings"; }

for format in rdjsonl sarif; do
  loopcast review --base main --format "$format" -o "$work/findings"
  shown=$(kept "$format" main)
  for words in "Data race" "Wrong map" "slower on" "faster: from"; do
    grep -q "$words" <<<"$shown" || fail "reviewdog dropped \"$words\" from $format: $shown"
  done
  # The filter is really at work: it keeps nothing of an empty diff.
  [[ -z $(kept "$format" HEAD) ]] || fail "reviewdog did not filter $format"
  echo "ok   reviewdog keeps all 4 findings of $format"
done

actionlint "$root/examples/github/loopcast.yml"
# With the action in the repository, actionlint also checks the workflow against its inputs and outputs.
mkdir -p .github/workflows loopcast
cp "$root/action.yml" loopcast
sed 's|your-org/loopcast@main|./loopcast|' "$root/examples/github/loopcast.yml" >.github/workflows/loopcast.yml
actionlint
echo "ok   actionlint passes the example workflow"
