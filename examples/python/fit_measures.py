"""Fit a model of a school to a measured polarization and spacing."""

import volery

# For tracks of your own: volery.read_trajectory("fish.csv").measure(MEASURED)
MEASURED = {"polarization": 0.8, "nearest_distance": 10.0}
school = volery.Scene(count=100, size=(200, 200), steps=200, noise=0.5)


def simulate(world: volery.World) -> dict[str, float]:
    """Return the mean of each measure over the next steps."""
    series = world.observe(600, MEASURED, every=10)
    return {name: float(series[name].mean()) for name in MEASURED}


def misfit(world: volery.World) -> float:
    """Return the sum of the squared relative errors."""
    simulated = simulate(world)
    return sum((simulated[name] / value - 1) ** 2 for name, value in MEASURED.items())


vary = {"noise": (0.1, 3), "separation.radius": (5, 45)}
fit = volery.tune(school, vary, misfit, generations=15, starts=1)
print(fit)

world = volery.World(school, fit.parameters, seed=2024)
world.run()
simulated = simulate(world)
print("With a new seed:", simulated)
