"""Check that each Parquet and XYZ file in this folder holds what the CSV of its name does."""

from pathlib import Path
from urllib.parse import unquote

import ase.io
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq  # type: ignore[import-untyped]
import tomllib

WRAPS = {"flat": [True, True, False], "deep": [True] * 3, "crowd": [True, False, False]}


def check_parquet(file: Path, table: pd.DataFrame) -> None:
    expected = table.to_dict("list")
    assert pq.read_table(file).column_names == list(expected)
    assert pq.read_table(file).to_pydict() == expected
    assert pd.read_parquet(file).to_dict("list") == expected
    assert pl.read_parquet(file).to_dict(as_series=False) == expected
    # These two skip row groups by their statistics.
    late = len(table[table.step >= 140])
    assert len(pq.read_table(file, filters=[("step", ">=", 140)])) == late
    assert len(pl.scan_parquet(file).filter(pl.col("time") >= 140).collect()) == late
    metadata = pq.read_metadata(file).metadata
    assert metadata[b"volery.seed"] == b"7"
    assert tomllib.loads(metadata[b"volery.scene"].decode())["seed"] == 7


def check_xyz(file: Path, table: pd.DataFrame) -> None:
    frames = list(ase.io.iread(file))
    scene = tomllib.loads(unquote(frames[0].info["volery_scene"]))
    assert len(frames) == scene["steps"] + 1 and sum(map(len, frames)) == len(table)
    size = scene["world"]["size"]
    for step in table.step.unique().tolist():
        rows = table[table.step == step]
        atoms = frames[step]
        padded = rows.reindex(columns=["x", "y", "z", "vx", "vy", "vz"], fill_value=0.0)
        assert np.array_equal(
            np.hstack([atoms.positions, atoms.arrays["velo"]]), padded
        )
        assert list(atoms.arrays["id"]) == list(rows.id)
        assert [unquote(name) for name in atoms.arrays["type"]] == list(rows.group)
        assert [list(scene["groups"])[z - 1] for z in atoms.numbers] == list(rows.group)
        assert [atoms.info[key] for key in ("step", "time", "seed")] == [
            step,
            rows.time.max(),
            7,
        ]
        assert np.array_equal(atoms.cell[:], np.diag([*size, 1.0][:3]))
        origin = scene["world"].get("origin", [0.0] * len(size))
        assert list(atoms.info["Origin"][: len(size)]) == origin
        assert list(atoms.pbc) == WRAPS[file.stem]
        assert ("radius" in atoms.arrays) == (file.stem == "crowd")


for suffix, check in [("parquet", check_parquet), ("xyz", check_xyz)]:
    files = list(Path().glob(f"*.{suffix}"))
    assert files
    for file in files:
        check(file, pl.read_csv(file.with_suffix(".csv")).to_pandas())
