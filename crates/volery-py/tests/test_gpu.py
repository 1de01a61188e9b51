"""Worlds on a GPU. Mesa's lavapipe will do."""

import pickle

import numpy as np
import pytest
import volery


def test_a_step_agrees_with_the_cpu():
    on_cpu, on_gpu = volery.World("predator"), volery.World("predator", device="gpu")
    assert on_cpu.device == "cpu" and " on " in on_gpu.device
    for world in on_cpu, on_gpu:
        world.step(1)
        world.velocities = -world.velocities
        world.step(1)
    np.testing.assert_allclose(on_gpu.velocities, on_cpu.velocities, atol=1e-3)


def test_a_run_is_the_same_however_it_is_watched():
    plain = volery.World("standard", device="gpu")
    watched = plain.copy()
    plain.step(30)
    for _ in range(10):
        watched.step(1)
    assert (watched.steps_taken, watched.time) == (10, 10)
    polarization = watched.measure("polarization")
    watched = pickle.loads(pickle.dumps(watched))
    assert watched.measure("polarization") == pytest.approx(polarization, abs=1e-6)
    watched.record(20, every=5)
    assert watched.hash == plain.hash


def test_what_cannot_run_there_is_named():
    with pytest.raises(volery.InputError, match="walker"):
        volery.World("corridor", device="gpu")
    with pytest.raises(volery.InputError, match="gpu"):
        volery.World("standard", device="GPU0")
