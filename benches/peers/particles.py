"""Time pyvicsek with its C++ kernel, and print the result as JSON.

Usage: `particles.py AGENTS SIDE STEPS`.
"""

import json
import sys
import time

import vicsek  # type: ignore[import-untyped]

SPEED = 0.03


def main() -> None:
    """Print the rate of stepping, and the order at the end."""
    agents, side, steps = int(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3])
    if not vicsek.kernel_available():
        sys.exit("this pyvicsek lacks its C++ kernel, so the race would be unfair")
    particles = vicsek.initialize_random_particles(
        n_particles=agents, box_length=side, speed=SPEED, n_dimensions=2, seed=1
    )
    model = vicsek.Vicsek(
        particles=particles,
        length=side,
        interaction_range=1.0,
        speed=SPEED,
        noise_factor=0.5,
    )
    start = time.perf_counter()
    for _ in range(steps):
        model.step()
    rate = agents * steps / (time.perf_counter() - start)
    order = float(model.order_parameter())
    print(json.dumps({"agent_steps_per_second": rate, "polarization": order}))


if __name__ == "__main__":
    main()
