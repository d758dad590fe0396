#!/usr/bin/env python3
"""compare-loops.py LOOPCAST FOLDER...: what kinds of innermost loop each folder's C files have, to hold the generator to real code.

Of a dataset's kernel file it takes the serial function alone.
"""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from typing import Any

Loop = dict[str, Any]

KINDS: dict[str, Callable[[Loop], bool]] = {
    "in another loop": lambda loop: loop["depth"] > 1,
    "three or more deep": lambda loop: loop["depth"] > 2,
    "over five lines long": lambda loop: loop["end_line"] - loop["line"] >= 5,
    "parallel": lambda loop: loop["parallel"],
    "a reduction": lambda loop: "reduction" in loop["clauses"],
    "vectorised": lambda loop: loop["vectorised"],
    "held back by a call": lambda loop: "call" in loop.get("vector_reason", ""),
    "may end early": lambda loop: "early" in loop.get("vector_reason", ""),
}


def innermost(loops: list[Loop], depth: int) -> Iterator[Loop]:
    for loop in loops:
        yield from innermost(loop["loops"], depth + 1) if loop["loops"] else [loop | {"depth": depth}]


def loops_in(loopcast: str, folder: str) -> list[Loop]:
    # A file that cannot be read gives status 1, and the others are still listed.
    done = subprocess.run([loopcast, "inspect", folder, "--no-config", "--format", "json"], capture_output=True, text=True, check=False)
    loops = json.loads(done.stdout)["loops"]
    serial = [loop for loop in loops if loop["function"].endswith("_serial")]
    return list(innermost(serial or loops, 1))


def main(loopcast: str, folders: list[str]) -> None:
    for folder in folders:
        loops = loops_in(loopcast, folder)
        shares = [f"{name} {sum(map(test, loops)) / len(loops):.0%}" for name, test in KINDS.items()]
        print(f"{folder}: {len(loops)} loops; {'; '.join(shares)}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
