#!/bin/sh
# Rebuilds the measured devices' files, the CPU model's factors and predict/shipped.model from testdata/measured, less its validation set.
# The work is kept in dist/model, so a second run resumes the training.
set -eu
cd "$(dirname "$0")/.."
work=dist/model
mkdir -p "$work"

if [ ! -d "$work/labelled" ]; then
  tar -C "$work" -xf testdata/measured/toolchains.tar.xz
  scripts/fit-factors.py "$work"
  # The labels must come from the files that were just written.
  go build -o "$work/loopcast" ./cmd/loopcast
  "$work/loopcast" dataset generate -o "$work/labelled" --kernels 1000 --sizes 3 --devices-per-variant 1 --seed 1
fi
"$work/loopcast" train "$work/labelled" testdata/measured/train testdata/measured/extra "$work/written" "$work/generated" "$work/zen1" \
  --folds 2 --epochs 8 --pretrain-epochs 6 --workers 2 -o predict/shipped.model
