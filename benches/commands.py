"""The table of whole commands for `interfaces.py`: start-up, files, pictures and studies."""

import argparse
import subprocess
import sys
import time
from pathlib import Path

# What each row runs, in order, since the readers read what the writers have left. A
# name in braces is a scene and its steps.
COMMANDS = {
    "start and end, no step": "run {flock} --steps=0",
    "boids, no file": "run {flock}",
    "write CSV": "run {flock} -o a.csv",
    "write Parquet": "run {flock} -o a.parquet",
    "write XYZ": "run {flock} -o a.xyz",
    "write Jülich text": "run {flock} -o a.txt",
    "write a snapshot": "run {flock} -o a.snapshot",
    "write all measures, each step": "run {flock} --measures measures.csv",
    "read CSV": "measure a.csv --only polarization",
    "read Parquet": "measure a.parquet --only polarization",
    "read XYZ": "measure a.xyz --only polarization",
    "read Jülich text": "measure a.txt --only polarization",
    "read a snapshot": "run a.snapshot --steps=0",
    "PNG": "run {flock} -o a.png",
    "GIF": "run {flock} -o a.gif",
    "GIF with trails": "run {flock} -o trails.gif --trails 40",
    "MP4": "run {flock} -o a.mp4",
    "glTF": "run {flock} -o a.glb",
    "swarm in 3D, no file": "run {swarm}",
    "its PNG": "run {swarm} -o swarm.png",
    "its GIF": "run {swarm} -o swarm.gif",
    "walkers, no file": "run {crowd}",
    "their PNG": "run {crowd} -o crowd.png",
    "their GIF": "run {crowd} -o crowd.gif",
    "a sweep of 4 runs, with its plot": (
        "sweep {flock} --vary noise=0,0.1 --replicates 2 -o sweep.csv"
    ),
    "tuning: 8 candidates, and its report": (
        "tune {flock} --vary max_force=0.05..0.2 --maximize polarization"
        " --generations 1 --starts 1 -o tuned.toml"
    ),
}
SCENES = {"flock": "boids, 2D", "swarm": "swarm, 3D", "crowd": "walkers"}
# A run of so many agents gets one round, and no bake or tuning.
LARGE = 100_000


def output(*command: object, folder: Path | None = None) -> str:
    """Run a command, and return what it prints."""
    words = [str(word) for word in command]
    run = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        sys.exit(f"`{' '.join(words)}` failed:\n{run.stderr}")
    return run.stdout


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_table(title: str, header: list[str]) -> None:
    print(f"\n{title}, on one thread:\n")
    print_row(header)
    print_row(["---", *["---:" for _ in header[1:]]])


def steps_for(agents: int) -> int:
    return min(max(500_000 // agents, 2), 50)


def time_commands(
    options: argparse.Namespace, scenes: dict[tuple[str, int], Path], folder: Path
) -> None:
    """Print how long each command takes at each size, from its start to its exit."""

    def milliseconds(command: str, agents: int) -> str:
        if agents >= LARGE and (".glb" in command or command.startswith("tune")):
            return ""
        here = folder / str(agents)
        here.mkdir(exist_ok=True)
        given = {
            key: f"../{scenes[name, agents].name} --set steps={steps_for(agents)}"
            for key, name in SCENES.items()
        }
        words = [options.volery, *command.format(**given).split(), "--threads=1"]
        seconds = []
        for _ in range(options.rounds if agents < LARGE else 1):
            start = time.perf_counter()
            output(*words, folder=here)
            seconds.append(time.perf_counter() - start)
        return f"{min(seconds) * 1e3:,.0f}"

    sizes = [f"{size:,} agents, {steps_for(size)} steps" for size in options.agents]
    print_table("Milliseconds for a whole command", ["command", *sizes])
    for name, command in COMMANDS.items():
        print_row([name, *[milliseconds(command, size) for size in options.agents]])
