#!/usr/bin/env python3
"""fit-factors.py WORK: fits the measured devices' files, and accelerators/internal/cpu/factors.json. rebuild-model.sh runs it.

WORK holds the unpacked "written" and "generated" timings.
A table is how a device's tuning moves from its Clang rows to those of another kind of toolchain, timed in the same rounds.
"""

import csv
import json
import math
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
DEVICES = TOP / "accelerators" / "devices"
FACTORS = TOP / "accelerators" / "internal" / "cpu" / "factors.json"
# These follow a device's own launch time, whatever the measured devices needed.
UNFITTED = {"fork", "fork_each_thread"}

Table = dict[str, float]


def kind_of(row: dict[str, str]) -> str:
    if "-O0" in row["flags"]:
        return "unoptimised"
    if row["cc"] == "gcc":
        return "gcc" if "-O3" in row["flags"] else "gcc_light"
    return "clang"


def split(work: Path) -> dict[str, list[Path]]:
    """Makes a dataset of each kind's rows of each folder."""
    folders = defaultdict(list)
    for name in ("written", "generated"):
        with open(work / name / "measurements.csv", newline="") as file:
            rows = list(csv.DictReader(file))
        for kind in sorted({kind_of(row) for row in rows}):
            folder = work / f"{name}-{kind}"
            folder.mkdir(exist_ok=True)
            if not (folder / "kernels").exists():
                (folder / "kernels").symlink_to((work / name / "kernels").resolve())
            with open(folder / "measurements.csv", "w", newline="") as file:
                writer = csv.DictWriter(file, list(rows[0]))
                writer.writeheader()
                writer.writerows(row for row in rows if kind_of(row) == kind)
            folders[kind].append(folder)
    return folders


def calibrate(loopcast: str, datasets: list[Path], device: str, out: Path) -> Table:
    out.unlink(missing_ok=True)
    subprocess.run([loopcast, "calibrate", *map(str, datasets), "--device", device, "-o", str(out)], check=True)
    return tuning_of(out)


def tuning_of(path: Path) -> Table:
    return {name: float(x) for name, x in re.findall(r"^  (\w+): (\S+)$", path.read_text(), re.MULTILINE)}


def notable(table: Table) -> Table:
    return {name: float(f"{x:.2g}") for name, x in sorted(table.items()) if abs(math.log(x)) > 0.05}


def build(loopcast: str) -> None:
    subprocess.run(["go", "build", "-o", loopcast, "./cmd/loopcast"], cwd=TOP, check=True)


def write(tables: dict[str, Table]) -> None:
    FACTORS.write_text(json.dumps(tables, indent=0, sort_keys=True) + "\n")


def main(work: Path) -> None:
    folders, loopcast = split(work), str(work / "loopcast")
    write({"default": json.loads(FACTORS.read_text())["default"]})
    build(loopcast)
    datasets = [TOP / "testdata" / "measured" / "train", *folders["clang"]]
    subprocess.run([loopcast, "calibrate", "--fresh", *map(str, datasets), "-o", str(DEVICES)], check=True)
    clang = calibrate(loopcast, folders.pop("clang"), str(DEVICES / "zen3-2.yaml"), work / "clang.yaml")
    with ThreadPoolExecutor(2) as pool:
        jobs = {kind: pool.submit(calibrate, loopcast, sets, str(work / "clang.yaml"), work / f"{kind}.yaml") for kind, sets in folders.items()}
    tables = {kind: notable({name: x / clang[name] for name, x in job.result().items()}) for kind, job in jobs.items()}
    # The default is the geometric mean of the two measured CPUs.
    xeon, zen = (tuning_of(DEVICES / f"{name}.yaml") for name in ("xeon-16", "zen3-2"))
    tables["default"] = notable({name: math.sqrt(x * xeon[name]) for name, x in zen.items() if name not in UNFITTED})
    tables["xeon_over_zen"] = notable({name: xeon[name] / x for name, x in zen.items() if name not in UNFITTED})
    write(tables)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
