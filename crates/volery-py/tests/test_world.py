"""Reading, editing and copying a running world."""

import copy
import pickle

import numpy as np
import pytest
import volery
from numpy.testing import assert_allclose, assert_array_equal
from volery import World

GRID = np.arange(1.0, 301.0).reshape(150, 2)


def test_arrays_are_copies_in_the_order_of_ids():
    world = World("standard", positions=GRID, velocities=[3, 0])
    assert_array_equal(world.positions, GRID)
    assert_array_equal(world.ids, np.arange(150))
    held = world.positions
    world.step()
    assert_array_equal(held, GRID)
    assert_allclose(world.positions, GRID + world.velocities, rtol=1e-6)


@pytest.mark.parametrize(
    "change",
    [
        "world.positions[0] = 5",
        "world.positions[0][1] = 5",
        "world.positions[:, 0] += 1",
        "world.velocities[world.ids > 3] *= 2",
        "world.positions.T[0] = 5",
        "for row in world.positions: row += 1",
        "world.positions.fill(5)",
        "np.add(world.positions, 1, out=world.positions)",
        "np.asarray(world.positions)[0] = 5",
        "world.groups[0] = 1",
    ],
)
def test_a_change_that_would_not_reach_the_world_is_refused(change):
    with pytest.raises(ValueError, match=r"Change a copy and assign|read-only"):
        exec(change, {"world": World("standard"), "np": np})  # noqa: S102


def test_whole_arrays_and_copies_change_as_in_numpy():
    world = World("standard", positions=GRID)
    world.positions += [2, 4]
    world.positions /= 2
    changed = world.positions.copy()
    changed[0] = 7
    changed[1:] -= [1, 2]
    world.positions = changed
    assert_array_equal(world.positions, [[7, 7], *GRID[1:] / 2])


def test_what_is_computed_from_an_array_is_plain():
    read = World("standard", positions=GRID).positions
    for made in (
        read + 1,
        np.sqrt(read),
        read.mean(0),
        pickle.loads(pickle.dumps(read)),
    ):
        assert type(made) is np.ndarray and made.flags.writeable
    assert type(read.sum()) is np.float64
    assert repr(read) == repr(GRID)


@pytest.mark.parametrize(
    "given",
    [
        GRID.tolist(),
        GRID.astype(np.float32),
        GRID.astype(np.int16),
        GRID.astype(">f8"),
        GRID.astype(object),
        np.asfortranarray(GRID),
        GRID[::-1].copy()[::-1],
        GRID.repeat(2, axis=1)[:, ::2],
        np.frombuffer(b"." + GRID.tobytes(), offset=1).reshape(150, 2),
    ],
)
def test_any_array_of_numbers_will_do(given):
    world = World("standard")
    world.positions = given
    assert_array_equal(world.positions, GRID)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (GRID.T, r"shape \(150, 2\), not \(2, 150\)"),
        (GRID.ravel(), r"not \(300,\)"),
        (None, "shape"),
        (GRID + 0j, "complex"),
        ([[1, 2], [3]], "real numbers"),
        ("north", "real numbers"),
        (GRID * np.nan, "velocities"),
    ],
)
def test_a_bad_array_changes_nothing(given, words):
    world = World("standard")
    with pytest.raises(volery.InputError, match=words):
        world.velocities = given
    assert world.hash == World("standard").hash


def test_a_parameter_that_is_set_is_a_scheduled_edit():
    world = World("vicsek")
    world.step(5)
    world.set(noise=0.25)
    world.step(5)
    planned = World(
        "vicsek", edits=[{"step": 5, "set": ["groups.particles.noise=0.25"]}]
    )
    planned.step(10)
    assert world.hash == planned.hash and world.get("noise") == 0.25
    with pytest.raises(volery.SceneError, match="speed"):
        world.set(noise=1, speed=-1)
    assert world.get("noise") == 0.25


def test_forces_accelerate_until_they_are_taken_away():
    apart = [[100, 100], [600, 400]]
    world = World(positions=apart, velocities=[3, 0], min_speed=0, max_speed=10)
    world.set_forces([[0, 0.5], [-0.25, 0]])
    world.step(4)
    assert_allclose(world.velocities, [[3, 2], [2, 0]], atol=1e-5)
    world.set_forces(None)
    world.step(4)
    assert_allclose(world.velocities, [[3, 2], [2, 0]], atol=1e-5)


def test_agents_come_and_go_and_keep_their_ids():
    world = World("predator")
    start = world.positions
    assert world.add([[5, 5], [9, 9]], [4, 0], group="hawks").tolist() == [152, 153]
    assert world.remove([0, 152, 9999]) == 2
    assert world.remove(world.ids == 1) == 1
    assert world.ids.tolist() == [*range(2, 152), 153]
    assert_array_equal(world.positions, [*start[2:], [9, 9]])
    assert world.group_names[world.groups[-1]] == "hawks"
    assert world.remove(world.ids) == 151
    world.step()
    assert world.positions.shape == (0, 2) and np.isnan(world.measure("polarization"))


def test_agents_are_added_all_or_none():
    world = World("standard")
    with pytest.raises(volery.InputError, match="row 1"):
        world.add([[5, 5], [np.nan, 5]])
    with pytest.raises(volery.InputError, match="did you mean `birds`"):
        world.add([5, 5], group="bird")
    with pytest.raises(volery.InputError, match="whole numbers"):
        world.remove([-1])
    assert world.add([5, 5]).tolist() == [150]


def test_walkers_are_added_and_sent():
    world = World(positions=[[0, 0]], goals=[[9, 0]], on_arrival="stay")
    [new] = world.add([0, 3], goals=[9, 3])
    world.send(new, [-4, 3])
    world.step(400)
    assert_allclose(world.positions, [[9, 0], [-4, 3]], atol=world.get("goal_radius"))


def test_a_fright_turns_a_flock():
    world = World("standard", positions=[[100, 100], [900, 500]], velocities=[4, 0])
    assert world.startle([100, 90], 50) == 1
    assert_allclose(world.velocities, [[0, 4], [4, 0]])


def test_a_turn_is_followed_as_on_the_command_line(command):
    fright = volery.Scene("turning-wave")["edits.0.step"]
    summary = command(f"run turning-wave --steps {fright + 150} --front front.csv")
    world = World("turning-wave")
    world.step(fright - 1)
    assert world.follow_turn(151) == summary["front"]


def test_measures_agree_with_numpy():
    world = World("predator", edges="bounce")
    world.step(100)
    prey = world.groups == 0
    x, v = world.positions[prey], world.velocities[prey]
    headings = v / np.linalg.norm(v, axis=1, keepdims=True)
    distances = np.linalg.norm(x[:, None] - x, axis=2) + np.diag([np.inf] * len(x))
    expected = {
        "polarization": np.linalg.norm(headings.mean(axis=0)),
        "nearest_distance": distances.min(axis=1).mean(),
    }
    for name, value in expected.items():
        assert world.measure(name, group="prey") == pytest.approx(value, rel=1e-4)
        assert volery.measure(x, v)[name] == pytest.approx(value, rel=1e-4)
    assert world.flock_sizes(link=1e4).tolist() == [150]
    assert world.correlation().pairs.sum() > 150


def test_measures_of_arrays_pass_over_gaps_and_see_across_edges():
    found = volery.measure([[1, 0], [9, 0], [np.nan, 5]], period=[10, 0])
    assert found["nearest_distance"] == 2 and np.isnan(found["polarization"])


def test_a_crowds_measures_go_by_their_paths():
    world = World("corridor")
    world.step(100)
    flow = world.measures()["lines"]["middle"]["flow"]
    assert world.measure("lines.middle.flow") == flow > 0
    with pytest.raises(volery.InputError, match="did you mean `lane_order`"):
        world.measure("lane_ordr")


@pytest.mark.parametrize("name", ["predator", "starlings", "families", "evacuation"])
def test_a_copy_goes_on_to_the_same_bits(name):
    world = World(name)
    world.step(15)
    if not world.radii.size:
        world.set_forces([0.01] * world.dimensions)
    world.save("run.snapshot")
    twins = [world.copy(), copy.copy(world), copy.deepcopy(world)]
    twins += [pickle.loads(pickle.dumps(world)), World("run.snapshot")]
    for each in (world, *twins):
        each.step(15)
    assert {(twin.hash, twin.steps_taken) for twin in twins} == {(world.hash, 30)}


def test_a_damaged_snapshot_is_refused(tmp_path):
    World("standard").save("run.snapshot")
    file = tmp_path / "run.snapshot"
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(volery.SceneError, match="run.snapshot"):
        World(file)


def test_steps_are_whole_and_not_negative():
    world = World("standard")
    world.step(np.uint8(2))
    with pytest.raises(volery.InputError, match="steps must be at least 0"):
        world.step(-1)
    with pytest.raises(TypeError, match="steps must be an integer"):
        world.step(1.5)
    assert world.steps_taken == 2
