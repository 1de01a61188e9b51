"""What the tests share."""

import json
import os
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """Each test works in a folder of its own."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Run the program that $VOLERY names, or else the package's, and read its JSON."""
    program = os.environ.get("VOLERY")
    program = [program] if program else [sys.executable, "-m", "volery"]

    def run(line):
        words = [*program, *line.split(), "--json"]
        return json.loads(subprocess.check_output(words))

    return run
