"""Sweep on a local Dask cluster of two processes, and compare with this process."""

import volery
from dask.distributed import Client, LocalCluster


def finish(world: volery.World) -> volery.World:
    """Run a world to its end."""
    world.run()
    return world


def main() -> None:
    """Send sweeps, scenes and half-run worlds to the workers, and check the hashes."""
    scene = volery.Scene("vicsek", steps=400)
    varies = [{"noise": [noise], "radius": [0.5, 1]} for noise in range(6)]
    worlds = [volery.World(name, steps=60) for name in volery.scenes()]
    for world in worlds:
        world.step(30)
    with (
        LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        sweeps = client.gather(client.map(volery.sweep, [scene] * len(varies), varies))
        finished = client.gather(client.map(finish, worlds))
    for vary, theirs in zip(varies, sweeps, strict=True):
        assert list(theirs.runs["hash"]) == list(volery.sweep(scene, vary).runs["hash"])
    assert [world.hash for world in finished] == [finish(it).hash for it in worlds]
    print(f"{len(sweeps)} sweeps and {len(worlds)} worlds have the same hashes on Dask")


if __name__ == "__main__":
    main()
