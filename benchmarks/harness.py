"""Timing functions side by side, and whole processes with their peak memory."""

import importlib
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

Job = Callable[[], object]

# A child's peak memory starts at its parent's, so a small process in between starts and measures the job.
METER = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def _shown(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def peer(module: str) -> Any:
    """A peer library, or None with a note."""
    try:
        return importlib.import_module(module)
    except ImportError:
        print(f"{module} is not installed, so its times are left out", file=sys.stderr)
        return None


def race(job: str, ours: Job, peers: Mapping[str, Job] | None = None, rounds: int = 5, calls: int = 1) -> None:
    """Median times, taking turns so that all meet the same machine. With several rounds, each warms up first."""
    runners = {"": ours, **(peers or {})}
    times: dict[str, list[float]] = {name: [] for name in runners}
    for _ in range(rounds + (rounds > 1)):
        for name, runner in runners.items():
            time.sleep(0.2 if peers else 0)  # a library's threads spin for a while after its last call
            for _ in range(calls):
                start = time.perf_counter()
                runner()
                times[name].append(time.perf_counter() - start)
    medians = {name: statistics.median(values[calls * (rounds > 1) :]) for name, values in times.items()}
    own = medians.pop("")
    for cells in [f"{name} | {_shown(t)} | {t / own:.1f}x" for name, t in medians.items()] or [" | | "]:
        print(f"| {job} | Python | {_shown(own)} | | {cells} |", flush=True)


def process(job: str, through: str, *arguments: object, rounds: int = 1) -> None:
    """The wall time and peak memory of `python ARGUMENTS`."""
    command = [sys.executable, "-c", METER, sys.executable, *map(str, arguments)]
    results = [subprocess.run(command, capture_output=True, text=True, check=False) for _ in range(rounds)]
    if results[0].returncode:
        raise RuntimeError(results[0].stderr)
    seconds, peak = sorted(tuple(map(float, result.stdout.split())) for result in results)[rounds // 2]
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"| {job} | {through} | {_shown(seconds)} | {megabytes:.0f} MB | | | |", flush=True)


def command(job: str, line: str, rounds: int = 1) -> None:
    """Time `facespace LINE` as a whole process."""
    process(job, "command", Path(sys.executable).with_name("facespace"), *line.split(), rounds=rounds)
