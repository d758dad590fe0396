#!/usr/bin/env python3
"""Pick a kernel's best variant and thread count at each size, through `loopcast score`."""

import argparse
import json
import subprocess
import sys

SERIAL = ["as_written", "simd", "interchange"]
THREADED = ["cpu", "cpu+simd", "cpu_collapse"]
CANDIDATES = [(v, 1) for v in SERIAL] + [
    (v, t) for v in THREADED for t in (2, 4, 8, 16)
]


def tune(
    score: "subprocess.Popen[str]", request: dict[str, object]
) -> tuple[float, str, int]:
    """Return the least predicted time, with its variant and threads."""
    assert score.stdin and score.stdout
    legal: list[tuple[float, str, int]] = []
    errors: list[str] = []
    for variant, threads in CANDIDATES:
        line = json.dumps({**request, "variant": variant, "threads": threads})
        print(line, file=score.stdin, flush=True)
        answer = json.loads(score.stdout.readline())
        # A variant that is unsafe for this kernel is an error, with the reason.
        if "error" in answer:
            errors.append(answer["error"])
        else:
            legal.append((answer["seconds"], variant, threads))
    if not legal:
        sys.exit(errors[0])
    return min(legal)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="a C file with one kernel")
    parser.add_argument("size", help="the name of the size to vary")
    parser.add_argument("values", nargs="+", type=int)
    parser.add_argument("--device", default="xeon-16")
    args = parser.parse_args()

    # One process answers every request, so the model is loaded and the file parsed once.
    pipe = subprocess.PIPE
    with subprocess.Popen(
        ["loopcast", "score"], stdin=pipe, stdout=pipe, text=True
    ) as score:
        for value in args.values:
            request = {
                "file": args.file,
                "device": args.device,
                "set": {args.size: value},
            }
            seconds, variant, threads = tune(score, request)
            print(
                f"{args.size}={value}: {variant}, threads={threads}, predicted {seconds:.2g} s"
            )


if __name__ == "__main__":
    main()
