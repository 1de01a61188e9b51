"""The examples and the docstrings do what they say."""

import doctest
import importlib
import pkgutil
import runpy
from pathlib import Path

import pytest
import volery

ROOT = Path(__file__).resolve().parents[3]


def example(name):
    return runpy.run_path(ROOT / "examples/python" / name)


def test_order_is_lost_as_the_noise_rises():
    means = example("vicsek_transition.py")["found"].means
    order = means["polarization"][means["count"] == 400]
    assert order[0] > 0.95 and order[-1] < 0.15
    assert Path("vicsek.svg").exists()


def test_pedpy_sees_people_slow_down_in_a_denser_corridor():
    (sparse, free), *_, (dense, slowed) = example("corridor_pedpy.py")["diagram"]
    assert sparse < 0.6 and 1.0 < free < 1.6
    assert dense > 2 and slowed < 0.7 * free


def test_the_fitted_model_matches_what_was_measured():
    names = example("fit_measures.py")
    assert names["simulated"] == pytest.approx(names["MEASURED"], rel=0.1)


def test_the_docstrings_examples_run():
    public = {name: getattr(volery, name) for name in volery.__all__}
    found = [module.name for module in pkgutil.iter_modules(volery.__path__, "volery.")]
    results = [
        doctest.testmod(importlib.import_module(name), extraglobs=public)
        for name in ["volery", *found]
    ]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 10
