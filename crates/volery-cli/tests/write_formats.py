"""Write the trajectory named on the command line as other programs would.

Each file that is printed has a CSV of the same numbers beside it. The others are at fault.
"""

import sys
from typing import Any

import ase.io
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.parquet as pq  # type: ignore[import-untyped]

table = pl.read_csv(sys.argv[1]).to_pandas()
STATE = ["x", "y", "vx", "vy"]


def announce(name: str, text: pd.DataFrame) -> None:
    text.to_csv(f"{name}.csv", index=False)
    print(name)


def write(
    name: str, frame: pd.DataFrame, text: pd.DataFrame = table, **options: Any
) -> None:
    frame.to_parquet(f"{name}.parquet", **options)
    announce(f"{name}.parquet", text)


write("defaults", table)
write("gzip", table, compression="gzip", row_group_size=100)
write("second", table, compression="zstd", data_page_version="2.0", data_page_size=512)
write(
    "split", table, use_dictionary=False, use_byte_stream_split=STATE, compression=None
)
write("indexed", table.set_index(["step", "id"]))
write("by-id", table.sort_values(["id", "step"]))
write("spans", table.assign(time=pd.to_timedelta(table.time, unit="s")))
write(
    "dates",
    table.drop(columns="step").assign(time=pd.to_datetime(table.time, unit="s")),
)

kinds = {"step": "uint16", "id": "float64", "group": "category"}
narrow = table.astype(kinds | dict.fromkeys(STATE, "float32"))
write("narrow", narrow, narrow.astype(dict.fromkeys(STATE, "float64")))
named = table.assign(id="bird " + table.id.astype(str)).rename(
    columns={"id": "Track ID"}
)
write("named", named, named)
gaps = table.drop(columns=["vx", "vy"]).assign(x=table.x.mask(table.index % 17 == 3))
write("gaps", gaps.convert_dtypes(), gaps)

pl.read_csv(sys.argv[1]).write_parquet("polars.parquet")
announce("polars.parquet", table)
rounded = table.round(2)
decimals = pl.from_pandas(rounded).with_columns(
    pl.col("x", "vx").cast(pl.Decimal(9, 2)), pl.col("y", "vy").cast(pl.Decimal(30, 2))
)
pq.write_table(decimals.to_arrow(), "decimals.parquet")
announce("decimals.parquet", rounded)

deep = rounded[["step", "id", "x", "y"]].assign(z=1.0)
frames = [rows[["x", "y", "z"]] for _, rows in deep.groupby("step")]
ase.io.write(
    "ase.xyz", [ase.Atoms(np.ones(len(rows)), positions=rows) for rows in frames]
)
announce("ase.xyz", deep)

table.to_parquet("brotli.parquet", compression="brotli")
few = {"frame": [0, 1, 2], "id": [0, 0, 0], "x": [0, 1, 2], "y": [0, 0, 0]}
pq.write_table(pa.table(few | {"x": [[0], [1], [2]]}), "lists.parquet")
pq.write_table(pa.table(few | {"x": ["0", "1.5", "far"]}), "words.parquet")
pq.write_table(pa.table(few | {"id": [0, None, 0]}), "nameless.parquet")
