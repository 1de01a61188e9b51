"""Scenes from names, files, keywords and arrays."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
import volery
from volery import Scene, World


@pytest.mark.parametrize("name", volery.scenes())
def test_every_scene_runs_as_on_the_command_line(name, command):
    summary = command(f"run {name} --steps 20 --seed 5")
    world = World(name, seed=5)
    world.step(20)
    assert world.hash == summary["hash"]
    assert world.measures() == summary["measures"]


@pytest.mark.parametrize(
    ("keywords", "settings"),
    [
        ({"max_force": 0.3}, "groups.prey.max_force=0.3 groups.hawks.max_force=0.3"),
        ({"groups.prey.count": np.int16(40)}, "groups.prey.count=40"),
        ({"groups": {"prey": {"flee": {"radius": 9}}}}, "groups.prey.flee.radius=9"),
        ({"groups.prey.flee": None}, "groups.prey.flee="),
        ({"groups": {"more": {"count": 7}}}, "groups.more={count=7}"),
        ({"size": np.array([300, 200])}, "world.size=[300,200]"),
        ({"world": {"edges": "bounce"}, "dt": 0.5}, "world.edges=bounce dt=0.5"),
        (
            {"wind": {"direction": (1, 0)}},
            "groups.prey.wind.direction=[1,0] groups.hawks.wind.direction=[1,0]",
        ),
    ],
)
def test_keywords_are_settings(keywords, settings, command):
    options = " ".join(f"--set {setting}" for setting in settings.split())
    world = World("predator", **keywords)
    world.step(30)
    assert world.hash == command(f"run predator --steps 30 {options}")["hash"]


def test_keywords_alone_are_a_scene_file():
    text = (
        'seed = 4\n[world]\nsize = [9, 9]\n[groups.agents]\nmodel = "vicsek"\nnoise = 1'
    )
    Path("mine.toml").write_text(text)
    scene = Scene(model="vicsek", noise=1, size=(9, 9), seed=4)
    assert scene == Scene(Path("mine.toml")) == Scene.from_toml(text)
    assert scene == Scene.from_toml(scene.to_toml())
    assert scene != scene.replace(noise=2)


def test_a_model_from_keywords_gets_its_own_defaults():
    assert Scene(model="couzin").dimensions == 3
    assert Scene(positions=[[0, 0]], goals=[[5, 0]])["dt"] == 0.05


def test_parameters_read_by_name_and_by_path():
    scene = Scene("predator", separation={"radius": 20})
    assert scene["separation.radius"] == 20
    assert scene["groups.prey.separation"]["weight"] == 1.5
    assert scene["size"] == [1280, 720] and scene["world.size.1"] == 720
    assert scene["groups.prey.home"] is None
    with pytest.raises(volery.SceneError, match="differs between the groups"):
        scene["count"]
    with pytest.raises(volery.SceneError, match="did you mean `count`"):
        scene["groups.prey.cuont"]


def test_arrays_start_a_run_as_a_table_does(command):
    rows = np.random.default_rng(1).uniform(1, 3, (50, 6)) * [30, 30, 30, 1, 1, 1]
    np.savetxt("start.csv", rows, delimiter=",", header="x,y,z,vx,vy,vz", comments="")
    Path("a.toml").write_text(
        'world.size = [99, 99, 99]\ngroups.a.agents = "start.csv"'
    )
    world = World(positions=rows[:, :3], velocities=rows[:, 3:], size=[99] * 3)
    world.step(10)
    assert world.hash == command("run a.toml --steps 10")["hash"]


def test_walkers_from_arrays_reach_their_goals():
    world = World(positions=[[0, 0], [6, 0.1]], goals=[[6, 0], [0, 0]], radius=0.25)
    assert world.radii.tolist() == [0.25, 0.25]
    world.step(10_000)
    assert world.is_finished and world.time < 15


@pytest.mark.parametrize("name", volery.scenes())
def test_every_scene_pickles(name):
    scene = Scene(name)
    twin = pickle.loads(pickle.dumps(scene))
    assert twin == scene == copy.deepcopy(scene) and hash(twin) == hash(scene)


def test_a_pickled_scene_needs_no_files():
    Path("start.csv").write_text("x,y,goal_x,goal_y\n0,0,4,0\n0,2,,\n")
    Path("a.toml").write_text(
        '[groups.a]\nmodel = "walker"\nagents = "start.csv"\ngoal = [4, 4]'
    )
    first, pickled = World("a.toml"), pickle.dumps(Scene("a.toml"))
    Path("start.csv").unlink()
    second = World(pickle.loads(pickled), seed=1)
    first.step(40)
    second.step(40)
    assert first.hash == second.hash


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"scene": "standrad"}, FileNotFoundError, "did you mean `standard`"),
        ({"scene": "absent.toml"}, volery.SceneNotFoundError, "absent.toml"),
        ({"scene": 3}, TypeError, "a name, a path or a Scene"),
        ({"scene": "vicsek", "nosie": 1}, volery.SceneError, "did you mean `noise`"),
        ({"scene": "vicsek", "stpes": 1}, volery.SceneError, "did you mean `steps`"),
        ({"scene": "vicsek", "noise": np.nan}, ValueError, "noise: must be a finite"),
        ({"scene": "vicsek", "noise": len}, TypeError, "noise takes numbers"),
        ({"count": -1}, volery.SceneError, "count"),
        ({"count": 10**12}, volery.SceneError, "count"),
        ({"model": "bods"}, volery.SceneError, "boids"),
        ({"seed": -1}, volery.SceneError, "seed"),
        ({"threads": 0}, volery.InputError, "threads must be at least 1"),
        ({"search": "gird"}, volery.InputError, "did you mean `grid`"),
        ({"positions": [[1, 2, 3]]}, volery.InputError, "the world is 2D"),
        ({"positions": [[1, np.inf]]}, volery.SceneError, "agents"),
        ({"positions": [[1, 2]], "count": 3}, volery.InputError, "count"),
        ({"velocities": [[1, 2]]}, volery.InputError, "need positions"),
        ({"scene": "predator", "positions": [[1, 2]]}, volery.InputError, "one group"),
    ],
)
def test_errors_name_their_cause(arguments, error, words):
    with pytest.raises(error, match=words):
        World(**arguments)


def test_an_error_has_its_key_and_line_also_after_pickling():
    Path("bad.toml").write_text("[groups.a]\nmax_speed = -1\n")
    with pytest.raises(volery.SceneError, match="bad.toml:2") as caught:
        World("bad.toml")
    twin = pickle.loads(pickle.dumps(caught.value))
    assert (twin.key, str(twin)) == ("groups.a.max_speed", str(caught.value))
