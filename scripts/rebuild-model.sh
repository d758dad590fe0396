#!/bin/sh
# Rebuilds the measured devices' files and predict/shipped.model from testdata/measured, less its validation set.
# The work is kept in dist/model, so a second run resumes the training.
set -eu
cd "$(dirname "$0")/.."
work=dist/model
mkdir -p "$work"

go build -o "$work/loopcast" ./cmd/loopcast
"$work/loopcast" calibrate --fresh testdata/measured/train -o accelerators/devices
# The labels must come from the device files that were just written.
go build -o "$work/loopcast" ./cmd/loopcast
"$work/loopcast" dataset generate -o "$work/generated" --kernels 1500 --sizes 3 --devices-per-variant 1 --seed 1
"$work/loopcast" train "$work/generated" testdata/measured/train testdata/measured/extra --folds 4 --epochs 10 --widen 1.1 --workers 2 -o predict/shipped.model
