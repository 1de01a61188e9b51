"""Running `volery run --json` under GNU `time`, which finds the most memory that it had."""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple


class Usage(NamedTuple):
    summary: dict[str, Any]
    seconds: float
    megabytes: float


def run(program: Path, *arguments: object) -> Usage:
    """Run a scene on one thread."""
    words = [
        str(word) for word in (program, "run", *arguments, "--threads=1", "--json")
    ]
    start = time.perf_counter()
    done = subprocess.run(
        ["time", "-f", "%M", *words], capture_output=True, text=True, check=False
    )
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"`{' '.join(words)}` failed:\n{done.stderr}")
    return Usage(
        json.loads(done.stdout), seconds, int(done.stderr.split()[-1]) * 1024 / 1e6
    )
