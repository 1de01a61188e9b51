"""Threads, forks and Ctrl-C."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

import pytest
import volery
from volery import World

FOREVER = 10**9
LARGE = {"count": 6000, "size": (8000, 4000)}

pytestmark = pytest.mark.skipif(
    os.name != "posix", reason="they need signals and forks"
)


@contextmanager
def soon(handler):
    """Have a signal call the handler in a moment."""
    before = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def large_hash(threads=None):
    world = World(threads=threads, **LARGE)
    world.step(3)
    return world.hash


@pytest.mark.parametrize("keywords", [{}, LARGE])
def test_ctrl_c_stops_between_two_steps(keywords):
    world, twin = World(**keywords), World(**keywords)
    with soon(signal.default_int_handler), pytest.raises(KeyboardInterrupt):
        world.step(FOREVER)
    twin.step(world.steps_taken)
    assert world.steps_taken > 0 and world.hash == twin.hash


def test_ctrl_c_leaves_complete_files():
    world = World("standard")
    with soon(signal.default_int_handler), pytest.raises(KeyboardInterrupt):
        world.run(FOREVER, out="run.parquet", every=10)
    assert (
        volery.read_trajectory("run.parquet").steps[-1] == world.steps_taken // 10 * 10
    )


def test_ctrl_c_stops_a_sweep_and_a_search_within_a_run():
    with soon(signal.default_int_handler), pytest.raises(KeyboardInterrupt):
        volery.sweep("vicsek", {"noise": [1, 2]}, steps=FOREVER)
    with soon(signal.default_int_handler), pytest.raises(KeyboardInterrupt):
        volery.tune("vicsek", {"noise": (1, 2)}, minimize="milling", steps=FOREVER)


def test_a_handler_that_reads_the_running_world_gets_an_error_and_no_deadlock():
    world = World("standard")
    with soon(lambda *_: world.hash), pytest.raises(RuntimeError, match="handler"):
        world.step(FOREVER)


def test_python_runs_while_a_world_steps():
    def interrupt():
        time.sleep(0.1)
        signal.raise_signal(signal.SIGALRM)

    # With the GIL held the thread never wakes, and the steps run out.
    world, thread = World("standard"), threading.Thread(target=interrupt)
    with soon(signal.default_int_handler), pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0)
        thread.start()
        world.step(1_000_000)
    thread.join()
    assert world.steps_taken < 1_000_000


def test_threads_take_turns_with_one_world():
    world, twin = World("standard"), World("standard")

    def work(_):
        world.step(5)
        return world.positions.shape

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(40))) == {(150, 2)}
    twin.step(200)
    assert world.hash == twin.hash


@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_and_forks_change_no_result():
    hashes = {large_hash(1), large_hash(3), large_hash()}
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert hashes == {pool.apply_async(large_hash).get(timeout=60)}


def test_the_command_serves_the_studio_until_ctrl_c():
    line = [sys.executable, "-m", "volery", "studio", "--port", "0", "--no-open"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as studio:
        try:
            direct = build_opener(ProxyHandler({}))
            page = direct.open(studio.stdout.readline().strip(), timeout=30).read()
        finally:
            studio.send_signal(signal.SIGINT)
    assert b"Volery" in page
    assert studio.returncode == 0
