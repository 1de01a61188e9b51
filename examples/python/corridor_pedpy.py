"""The fundamental diagram of a corridor: Volery walks it, and PedPy measures it."""

from pathlib import Path

import pedpy  # type: ignore[import-untyped]
import volery

area = pedpy.MeasurementArea([(4, 0), (8, 0), (8, 3), (4, 3)])
diagram = []
for count in (15, 40, 65, 90):
    world = volery.World(
        model="walker",
        parameters="pedestrian",
        count=count,
        direction=(1, 0),
        size=(12, 3),
        edges="wrap",
        walkable="POLYGON ((0 0, 12 0, 12 3, 0 3, 0 0))",
    )
    world.step(200)
    world.run(400, out="corridor.txt", every=2)

    tracks = pedpy.load_trajectory_from_txt(trajectory_file=Path("corridor.txt"))
    densities = pedpy.compute_classic_density(traj_data=tracks, measurement_area=area)
    speeds = pedpy.compute_individual_speed(traj_data=tracks, frame_step=2)
    inside = speeds.merge(tracks.data).query("4 < x < 8")
    density, speed = densities.density.mean(), inside.speed.mean()
    diagram.append((density, speed))
    print(f"{density:.2f} people a square metre walk at {speed:.2f} m/s")
