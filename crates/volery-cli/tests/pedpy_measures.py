"""Print as JSON what PedPy measures in the trajectory named on the command line."""

import json
import sys
from pathlib import Path

import pedpy  # type: ignore[import-untyped]

trajectory = pedpy.load_trajectory_from_txt(trajectory_file=Path(sys.argv[1]))
line = pedpy.MeasurementLine(json.loads(sys.argv[2]))
_, crossings = pedpy.compute_n_t(traj_data=trajectory, measurement_line=line)
seconds = (crossings.frame.max() - crossings.frame.min()) / trajectory.frame_rate
speeds = pedpy.compute_individual_speed(traj_data=trajectory, frame_step=1)
measures = {
    "frame_rate": trajectory.frame_rate,
    "walkers": trajectory.number_pedestrians,
    "crossings": len(crossings),
    "flow": (len(crossings) - 1) / seconds,
    "mean_speed": speeds.speed.mean(),
}
print(json.dumps(measures))
