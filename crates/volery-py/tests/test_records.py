"""Arrays, tables, files and pictures of runs."""

import pickle
import shutil
import struct
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import polars.testing
import pytest
import volery
from numpy.testing import assert_allclose, assert_array_equal
from volery import World


def test_a_recording_has_the_frames_of_a_loop():
    world, looped = World("aviary"), World("aviary")
    world.step(3)
    looped.step(3)
    run = world.record(11, every=5, measures="milling")
    assert run.steps.tolist() == [3, 8, 13] and world.steps_taken == 14
    assert run.positions.shape == run.velocities.shape == (3, len(world), 3)
    for frame in range(3):
        assert_array_equal(run.positions[frame], looped.positions)
        assert_array_equal(run.velocities[frame], looped.velocities)
        assert run.measures["milling"][frame] == looped.measure("milling")
        looped.step(5)
    assert_array_equal(pickle.loads(pickle.dumps(run)).positions, run.positions)


def test_those_who_have_left_are_nan():
    world = World(positions=[[0, 0], [0, 5]], goals=[[2, 0], [9, 5]])
    run = world.record()
    present = ~np.isnan(run.positions[..., 0])
    assert run.ids.tolist() == [0, 1] and world.is_finished
    assert present[:, 1].all() and present[0, 0] and not present[-1, 0]
    assert present.sum() == len(run.to_table()["id"])


@pytest.mark.parametrize("name", ["predator", "aviary", "ladybirds-8"])
def test_tables_are_the_command_lines_csv(name, command):
    command(f"run {name} --steps 400 --every 20 --out run.csv")
    run = World(name).record(400, every=20)
    expected = pd.read_csv("run.csv")
    for table in (run.to_pandas(), run.to_table().to_pandas()):
        table = table.astype({"group": str})
        pd.testing.assert_frame_equal(table, expected, check_dtype=False, atol=1e-5)
    for table in (run.to_polars(), run.to_table().to_polars()):
        table = table.cast({"group": pl.String})
        polars.testing.assert_frame_equal(
            table, pl.read_csv("run.csv"), check_dtypes=False, abs_tol=1e-5
        )


def test_measures_over_time_are_the_command_lines(command):
    summary = command("run vicsek --steps 300 --every 3 --only polarization")
    series = World("vicsek").observe(300, every=3)
    found = volery.statistics(series["polarization"])._asdict()
    assert found.items() <= summary["over_time"]["polarization"].items()


def test_a_recording_that_cannot_fit_is_refused_at_once():
    world = World("standard")
    with pytest.raises(MemoryError, match="every"):
        world.record(10**15)
    with pytest.raises(volery.InputError, match="did you mean `milling`"):
        world.record(10, measures="miling")
    assert world.steps_taken == 0


@pytest.mark.parametrize("kind", ["csv", "parquet", "xyz", "png", "gif", "glb"])
def test_files_are_the_command_lines(kind, command):
    command(f"run predator --steps 12 --every 4 --size 90x60 --out theirs.{kind}")
    World("predator").run(12, out=f"ours.{kind}", every=4, size=(90, 60))
    assert Path(f"ours.{kind}").read_bytes() == Path(f"theirs.{kind}").read_bytes()


@pytest.mark.parametrize("kind", ["csv", "parquet", "xyz"])
def test_a_file_reads_back_as_the_recording(kind):
    world = World("predator")
    world.step(4)
    run = world.copy().record(6, every=2, measures="polarization")
    world.run(6, out=[Path(f"run.{kind}")], every=2)
    read = volery.read_trajectory(f"run.{kind}")
    assert_allclose(read.positions, run.positions, rtol=1e-6)
    assert_array_equal(read.steps, run.steps)
    assert_array_equal(read.groups, run.groups)
    assert read.group_names == ["prey", "hawks"]
    order = read.measure("polarization")["polarization"]
    assert_allclose(order, run.measures["polarization"], rtol=1e-4)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"out": ["old.csv", "run.doc"]}, volery.OutputError, r"\.csv"),
        ({"out": ["old.csv", "absent/a.png"]}, OSError, "no folder absent"),
        ({"size": (0, 9)}, volery.InputError, "size"),
        ({"theme": "blue"}, volery.InputError, "theme"),
        ({"color_by": "sped"}, volery.InputError, "speed"),
        ({"every": 0}, volery.InputError, "every"),
    ],
)
def test_a_bad_output_is_refused_before_the_first_step(options, error, words):
    Path("old.csv").write_text("precious")
    world = World("standard")
    with pytest.raises(error, match=words):
        world.run(5, **options)
    assert world.steps_taken == 0 and Path("old.csv").read_text() == "precious"
    assert [file.name for file in Path().iterdir()] == ["old.csv"]


def test_a_picture_shows_the_present_and_leaves_it():
    world = World("corridor")
    before = world.picture(size=(200, 80))
    world.step(20)
    after = world.picture(size=(200, 80))
    assert struct.unpack(">II", after._repr_png_()[16:24]) == (200, 80)
    assert before != after == world.picture(size=(200, 80))
    assert world.steps_taken == 20 and world._repr_png_().startswith(b"\x89PNG")
    after.save("now.png")
    assert Path("now.png").read_bytes() == after.data


def test_a_video_starts_at_the_present():
    def pictures(video):
        return video.data.count(b"\x21\xf9\x04")

    world = World("standard")
    first = world.video(60, size=(64, 36))
    world.step(600)
    assert pictures(world.video(60, size=(64, 36))) == pictures(first) >= 20
    assert first._repr_html_().startswith('<img src="data:image/gif;base64,R0lGOD')


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="it needs ffmpeg")
def test_an_mp4_plays_inline():
    video = World("standard").video(20, format="mp4", size=(64, 36))
    assert video.data[4:8] == b"ftyp" and "<video" in video._repr_html_()
