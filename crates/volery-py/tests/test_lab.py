"""Sweeps and tuning."""

import pickle

import numpy as np
import pandas as pd
import pytest
import volery
from numpy.testing import assert_allclose, assert_array_equal

SMALL = {"steps": 40, "count": 30}


def test_a_sweep_is_the_command_lines(command):
    command(
        "sweep vicsek --vary noise=1..3:1 --vary world.edges=wrap,bounce --steps 40"
    )
    vary = {"noise": np.arange(1, 4), "edges": ("wrap", "bounce")}
    found = pickle.loads(pickle.dumps(volery.sweep("vicsek", vary, steps=40)))
    ours, theirs = found.to_pandas(), pd.read_csv("sweep.csv", dtype={"hash": str})
    pd.testing.assert_frame_equal(ours.iloc[:, :-1], theirs.iloc[:, :-1])
    means = theirs.groupby(["noise", "world.edges"], sort=False).polarization.mean()
    assert_allclose(found.means["polarization"], means)
    assert found.to_polars().shape == theirs.shape
    assert (
        ">binder<" not in found._repr_svg_() and b"Binder" in found.plot("binder").data
    )


def test_a_run_of_a_scene_from_arrays_can_be_repeated():
    start = np.random.default_rng(0).uniform(0, 10, (20, 2))
    scene = volery.Scene("vicsek", positions=start, velocities=[1, 0], steps=20)
    runs = volery.sweep(scene, {"noise": "1..2:1"}, replicates=2).runs
    world = volery.World(scene, noise=runs["noise"][3], seed=runs["seed"][3])
    world.run()
    assert world.hash == runs["hash"][3]


def test_a_sweep_that_was_stopped_goes_on_from_its_journal():
    def stop(done, total):
        if done == 3:
            raise InterruptedError

    def sweep(**how):
        return volery.sweep("vicsek", {"noise": [1, 2]}, threads=1, **how, **SMALL)

    with pytest.raises(InterruptedError):
        sweep(journal="journal", progress=stop)
    told = []
    resumed = sweep(journal="journal", progress=lambda *now: told.append(now))
    assert told == [(done, 8) for done in range(3, 9)]
    assert_array_equal(resumed.runs["hash"], sweep().runs["hash"])


def test_tuning_is_the_command_lines(command):
    line = "tune vicsek --vary noise=0.5..5 --target polarization=0.5 --burn-in 20"
    report = command(f"{line} --generations 3 --set steps=40")
    wish = {"target": {"polarization": 0.5}, "burn_in": 20, "generations": 3}
    assert volery.tune("vicsek", {"noise": (0.5, 5)}, steps=40, **wish).report == report


def test_an_objective_is_minimized_alike_on_any_threads():
    def cost(world):
        assert world.steps_taken == 40
        world.step(2)
        return abs(np.linalg.norm(world.velocities, axis=1).mean() - 0.3)

    found = [
        volery.tune("vicsek", {"speed": (0.01, 2)}, cost, starts=1, threads=n, **SMALL)
        for n in (1, 3)
    ]
    assert found[0].parameters["speed"] == pytest.approx(0.3, abs=0.01)
    assert found[0].report == found[1].report and found[0].score < 0.01


def test_nan_ranks_last_and_whole_parameters_stay_whole():
    def cost(world):
        return np.nan if len(world) < 20 else abs(len(world) - 25)

    found = volery.tune("vicsek", {"count": (5, 60)}, cost, starts=1, steps=0)
    assert len(volery.World("vicsek", found.parameters)) == 25


@pytest.mark.parametrize(
    ("vary", "objective", "error", "words"),
    [
        ({"noise": (1, 2)}, lambda world: 1 / 0, ZeroDivisionError, "zero"),
        ({"noise": (1, 2)}, lambda world: None, TypeError, "must return a number"),
        ({"nois": (1, 2)}, len, volery.SceneError, "did you mean `noise`"),
        ({"noise": (2, 1)}, len, volery.SceneError, "lower one first"),
        ({"noise": (1, 2)}, None, volery.SceneError, "what a good flock is"),
    ],
)
def test_a_search_says_why_it_failed(vary, objective, error, words):
    with pytest.raises(error, match=words):
        volery.tune("vicsek", vary, objective, **SMALL)
