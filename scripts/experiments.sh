#!/bin/sh
# Runs the comparisons of docs/accuracy.md. Usage: experiments.sh [paper|curve|graphs|transfer]...
set -eu
cd "$(dirname "$0")/.."
measured=$PWD/testdata/measured
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/loopcast" ./cmd/loopcast
cd "$work"

# subset NAME CONDITION makes a dataset of the training rows that meet an awk condition.
subset() {
	mkdir "$1"
	ln -s "$measured/train/kernels" "$1/kernels"
	gzip -dc "$measured/train/measurements.csv.gz" |
		awk -F, "{ state = (state * 69069 + 1) % 4294967296; tenth = state < 429496730; file = numbers[\$1] ? numbers[\$1] : numbers[\$1] = ++files } NR == 1 || ($2)" >"$1/measurements.csv"
}

# figures LABEL ARGUMENTS... prints the main figures of one evaluation.
figures() {
	printf '%-44s' "$1"
	shift
	./loopcast eval --format json "$@" 2>/dev/null |
		awk -F'[":, ]+' '/^  "(error_factor|error_factor_p90|slowdown|kendall_tau|normalised_rmse)"/ { printf " %s=%s", $2, $3 } END { print "" }'
}

train() { ./loopcast train --workers 2 "$@" >log 2>&1 || { cat log >&2 && exit 1; }; }

generate() {
	[ -d generated ] || ./loopcast dataset generate -o generated --kernels 1500 --sizes 3 --devices-per-variant 1 --seed 1 2>/dev/null
}

paper() {
	for device in h100-sxm xeon-16; do
		subset "$device" "\$4 == \"$device\" && !tenth"
		subset "$device-tenth" "\$4 == \"$device\" && tenth"
		for detail in tree edges weights full; do
			# With folds, the last stage trains on every file, as the paper's protocol does.
			train "$device" --graph "$detail" --epochs 12 --folds 2 --members 1 -o model
			figures "$device $detail, random tenth" "$device-tenth" --model model --predictor graph
			figures "$device $detail, unseen files" "$measured/validation" --device "$device" --model model --predictor graph
		done
	done
}

# curve trains on more and more kernels, with and without message passing, and judges on a third of the training files.
curve() {
	tar -xf "$measured/toolchains.tar.xz" generated --transform 's/^generated/timed/'
	subset held "file % 3 == 0"
	subset quarter "file % 3 != 0 && file % 4 == 0"
	subset rest "file % 3 != 0"
	for data in quarter rest "rest timed"; do
		for count in 0 3; do
			# shellcheck disable=SC2086 # data lists folders
			train $data --layers "$count" --epochs 8 -o model
			figures "$data, $count layers, hybrid" held --model model
			figures "$data, $count layers, graph" held --model model --predictor graph
		done
	done
}

# graphs compares graphs, with and without the compilers' reports, on a third of the files that were timed under four toolchains.
graphs() {
	tar -xf "$measured/toolchains.tar.xz" written
	subset cpus "\$4 != \"h100-sxm\""
	mkdir unreported
	ln -s ../written/kernels unreported/kernels
	sed '1s/,loop_reports$/,ignored/' written/measurements.csv >unreported/measurements.csv
	for choice in "unreported --layers 0" unreported written "written --graph values"; do
		# shellcheck disable=SC2086 # choice is a folder and flags
		train cpus $choice --hold-out 1/3 --epochs 8 -o model
		for predictor in hybrid graph; do
			figures "$choice, $predictor" written --hold-out 1/3 --model model --predictor "$predictor"
		done
	done
}

transfer() {
	generate
	subset others "\$4 != \"zen3-2\""
	train generated others --epochs 10 -o model
	./loopcast devices zen3-2 --format yaml | sed '/^calibration:/,$d' >uncalibrated.yaml
	for device in zen3-2 uncalibrated.yaml; do
		for predictor in analytic hybrid; do
			figures "$predictor, $device left out" "$measured/validation" --device "$device" --model model --predictor "$predictor"
		done
	done
}

[ $# -gt 0 ] || set -- paper curve graphs transfer
for experiment; do
	case $experiment in
	paper) paper ;;
	curve) curve ;;
	graphs) graphs ;;
	transfer) transfer ;;
	*) echo "unknown experiment: $experiment" >&2 && exit 2 ;;
	esac
done
