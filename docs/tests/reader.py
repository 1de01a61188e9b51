"""A reader who types a page's code blocks, top to bottom, into one empty folder.

| block                  | what is done with it                                          |
| ---------------------- | ------------------------------------------------------------- |
| any with `title="F"`   | it is saved as the file F                                     |
| `sh`                   | its commands that start with `volery`, `cc` or `./` are run   |
| `toml`                 | it is run as a scene                                          |
| `python`               | it is run, with the names of the page's earlier blocks        |
| `js`, `rust`           | it is run as a module, or as the body of `main`               |
| `text output`          | its lines must be among those that the block before printed   |

The mark `slow` leaves a block to `scripts/release-check docs`, and `sketch` is for one
that needs what only a real reader has. The commands of both are still parsed. Commands
that install Volery have sections of their own in `scripts/release-check`.
"""

import io
import os
import re
import shlex
import subprocess
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from pages import ROOT, Block

BUILT = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug"
VOLERY = os.environ.get("VOLERY", str(BUILT / "volery"))
RUNS_SLOW_BLOCKS = "VOLERY_SLOW" in os.environ


class Reader:
    """It works in the current folder, beside a checkout in `volery`."""

    def __init__(self) -> None:
        self.names: dict[str, Any] = {"__name__": "page"}
        self.printed: str | None = None
        for name, target in {
            "volery/crates": ROOT / "crates",
            "volery/target/release": BUILT,
            "node_modules/volery": ROOT / "target/npm",
            "node_modules/three": ROOT / "node_modules/three",
        }.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).symlink_to(target)

    def follow(self, block: Block) -> None:
        """Do what the block says, and fail if that does."""
        marks = block.marks
        assert marks.keys() <= {"title", "output", "slow", "sketch"}
        if "output" in marks:
            self._compare(block.text)
        elif "title" in marks:
            Path(marks["title"]).write_text(block.text)
        elif "sketch" in marks or ("slow" in marks and not RUNS_SLOW_BLOCKS):
            self.printed = None
            if block.language == "sh":
                _parse_commands(block.text)
        else:
            self.printed = self._run(block.language, block.text)

    def _run(self, language: str, text: str) -> str:
        match language:
            case "sh":
                return "".join(map(_run_command, _commands(text, r"volery\b|cc |\./")))
            case "toml":
                Path("block.toml").write_text(text)
                return _call(VOLERY, "run", "block.toml", "--steps", "5")
            case "python":
                with redirect_stdout(io.StringIO()) as printed:
                    exec(text, self.names)  # noqa: S102
                return printed.getvalue()
            case "js":
                return _call("node", "--input-type=module", "--eval", text)
            case "rust":
                main = f"fn main() -> volery::Result<()> {{\n{text}Ok(()) }}"
                Path("block.rs").write_text(main)
                engine = f"--extern=volery={BUILT}/libvolery.rlib"
                _call("rustc", "--edition=2024", engine, f"-L{BUILT}/deps", "block.rs")
                return _call("./block")
        assert language == "text", "it needs a title, so that a command can use it"
        return ""

    def _compare(self, expected: str) -> None:
        if self.printed is not None:
            lines = [line.split() for line in self.printed.splitlines()]
            missing = [it for it in expected.splitlines() if it.split() not in lines]
            assert not missing, f"the block before printed:\n{self.printed}"


def _commands(text: str, start: str) -> list[str]:
    lines = text.replace("\\\n", "").splitlines()
    return [line for line in lines if re.match(start, line)]


def _parse_commands(text: str) -> None:
    for line in _commands(text, r"(.* )?volery (run|sweep|tune|measure|bench|studio)"):
        _shell(line[line.index("volery ") :], 'volery() { "$0" "$@" --help; }')


def _run_command(line: str) -> str:
    words = shlex.split(line, comments=True)
    if words == ["volery"] or words[:2] == ["volery", "studio"]:
        return _open_studio(shlex.join(words[2:]))
    return _shell(line, 'volery() { "$0" "$@"; }')


def _open_studio(arguments: str) -> str:
    """Start it on a free port with no browser, and stop it once it says where it is."""
    others = shlex.split(re.sub(r"--port \d+|--no-open", "", arguments))
    words = [VOLERY, "studio", *others, "--port", "0", "--no-open"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as studio:
        address = studio.stdout.readline() if studio.stdout else ""
        studio.kill()
    assert address.startswith("http://127.0.0.1:")
    return address


def _shell(line: str, prelude: str) -> str:
    return _call("bash", "-eo", "pipefail", "-c", f"{prelude}\n{line}", VOLERY)


def _call(*words: str) -> str:
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{shlex.join(words)}\n{done.stderr}"
    return done.stdout
