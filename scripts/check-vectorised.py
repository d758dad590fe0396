#!/usr/bin/env python3
"""check-vectorised.py LOOPCAST FILE...: how often "inspect" agrees with the compilers' own reports of what they vectorised.

It judges innermost loops. Of a dataset's kernel file it takes the serial function alone. It needs gcc and clang-19.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

NATIVE = ["-O3", "-march=native"]
TOOLCHAINS = [("clang-19", NATIVE), ("gcc", NATIVE), ("gcc", ["-O2"]), ("gcc", [*NATIVE, "-ffast-math"])]


def serial_part(text: str) -> str:
    found = re.search(r"_serial\(.*?\n}\n", text, re.DOTALL)
    return text[: found.end()] if found else text


def reported(cc: str, flags: list[str], path: Path) -> set[int]:
    """The lines of the loops that a compiler says it has vectorised."""
    asking = "-fopt-info-vec-optimized" if cc == "gcc" else "-Rpass=loop-vectorize"
    command = [cc, *flags, asking, "-fopenmp", "-S", "-o", "/dev/null", str(path)]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {int(line) for line in re.findall(r":(\d+):\d+: \w+: (?:loop vectorized|vectorized loop)", said)}


def innermost(loops: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for loop in loops:
        yield from innermost(loop["loops"]) if loop["loops"] else [loop]


def judge(loopcast: str, cc: str, flags: list[str], path: Path) -> list[tuple[bool, bool]]:
    """The compiler's answer and loopcast's, for each loop."""
    command = [loopcast, "inspect", str(path), "--no-config", "--format", "json", "--cc", cc, "--cflags", " ".join(flags)]
    loops = json.loads(subprocess.run(command, capture_output=True, text=True, check=True).stdout)["loops"]
    lines = reported(cc, flags, path)
    return [(loop["line"] in lines, loop["vectorised"]) for loop in innermost(loops)]


def main(loopcast: str, names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        paths = [Path(scratch, f"k{i}.c") for i in range(len(names))]
        for name, path in zip(names, paths, strict=True):
            path.write_text(serial_part(Path(name).read_text()))
        for cc, flags in TOOLCHAINS:
            jobs = [pool.submit(judge, loopcast, cc, flags, path) for path in paths]
            pairs = [pair for job in jobs for pair in job.result()]
            right, vectorised = sum(a == b for a, b in pairs), sum(a for a, _ in pairs)
            print(f"{cc} {' '.join(flags)}: {right} of {len(pairs)} agree ({right / len(pairs):.1%}); it vectorised {vectorised}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
