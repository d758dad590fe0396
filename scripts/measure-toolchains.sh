#!/bin/sh
# measure-toolchains.sh LOOPCAST DEVICE OUT [FIRST_SEED]: times the training kernels and 9,880 generated ones under many toolchains.
# It needs gcc, clang-19 and a quiet machine, takes about an hour on two cores, and resumes.
# Every round has each toolchain and is one run, so that the factor which training fits to a run cancels drift and nothing else.
set -eu
loopcast=$1 device=$2 out=$3 seed=${4:-1000}
top=$(cd "$(dirname "$0")/.." && pwd)
# Each of the first ten rounds takes a tenth of the training kernels.
rounds=13

# The suite's copies of training kernels describe their inputs.
mkdir -p "$out/sources"
cp "$top"/testdata/measured/train/kernels/*.c "$top"/testdata/measured/extra/kernels/*.c "$out/sources"
cp "$top"/internal/lab/measure/suite/*/*.c "$out/sources"

measure() {
  "$loopcast" dataset measure --no-config --brief --reports --sizes 2 --timeout 2s --device "$device" --run "round-$first-$round" "$@" </dev/null
}

first=$seed
for round in $(seq $rounds); do
  # The last column says whether the training kernels get that toolchain too.
  while IFS='|' read -r count cc cflags written; do
    seed=$((seed + 1))
    measure -o "$out/generated-$round" --cc "$cc" --cflags "$cflags" --generated "$count" --seed "$seed"
    [ "$written" = no ] || [ "$round" -gt 10 ] || measure -o "$out/written-$round" --cc "$cc" --cflags "$cflags" --shard "$round/10" "$out/sources"
  done <<'TOOLCHAINS'
140|gcc|-O3 -march=native|yes
120|clang-19|-O3 -march=native|yes
120|gcc|-O2|yes
120|gcc|-O3 -march=native -ffast-math|yes
40|clang-19|-O3 -march=native -ffast-math|no
20|clang-19|-Ofast -march=native -fveclib=libmvec|no
40|gcc|-O3|no
20|clang-19|-O2|no
40|gcc|-O2 -march=native|no
20|gcc|-O1|no
20|gcc|-Os|no
40|gcc|-O0|no
20|clang-19|-O0|no
TOOLCHAINS
done

for kind in written generated; do
  mkdir -p "$out/$kind/kernels"
  cp -r "$out/$kind"-*/kernels "$out/$kind"
  awk 'NR == 1 || FNR > 1' "$out/$kind"-*/measurements.csv >"$out/$kind/measurements.csv"
done
tar -C "$out" --sort=name --owner=0 --group=0 --mtime=@0 -cJf "$out/toolchains.tar.xz" written generated
