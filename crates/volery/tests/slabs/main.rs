//! Slabs against one whole world, with threads for ranks.

// Helpers fail the test that calls them, just as the test's own lines do.
#![allow(clippy::unwrap_used)]

mod files;
mod refusals;
mod steps;

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use volery::slab::{Peers, Slab};
use volery::{Error, Result, Scene, World};

const GONE: &str = "another rank has given up";

/// A channel to and from each rank. A rank gives up by dropping them.
struct Channels {
    rank: usize,
    to: Vec<Sender<Vec<u8>>>,
    from: Mutex<Vec<Receiver<Vec<u8>>>>,
}

impl Peers for Channels {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.to.len()
    }

    fn exchange(&self, letters: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
        assert_eq!(letters.len(), self.ranks());
        self.to.iter().zip(letters).for_each(|(to, letter)| drop(to.send(letter)));
        self.from.lock().unwrap().iter().map(|from| from.recv().map_err(|_| Error::new("", GONE))).collect()
    }
}

/// What `work` comes to on each of so many ranks.
fn on_ranks<T: Send>(ranks: usize, work: impl Fn(Arc<dyn Peers>) -> T + Sync) -> Vec<T> {
    let mut to = vec![Vec::new(); ranks];
    let mut from: Vec<Vec<_>> = (0..ranks).map(|_| Vec::new()).collect();
    for (sender, receiver) in (0..ranks).flat_map(|one| (0..ranks).map(move |other| (one, other))) {
        let ends = channel();
        to[sender].push(ends.0);
        from[receiver].push(ends.1);
    }
    std::thread::scope(|scope| {
        let threads = to.into_iter().zip(from).enumerate().map(|(rank, (to, from))| {
            let (peers, work) = (Arc::new(Channels { rank, to, from: from.into() }), &work);
            scope.spawn(move || work(peers))
        });
        threads.collect::<Vec<_>>().into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn slab_after(scene: &Scene, steps: u64, peers: Arc<dyn Peers>) -> Result<Slab> {
    let mut slab = Slab::new(scene, peers)?;
    (0..steps).try_for_each(|_| slab.step()).map(|()| slab)
}

fn world_after(scene: &Scene, steps: u64) -> World {
    let mut world = World::new(scene).unwrap();
    world.advance(steps);
    assert_eq!(world.failed_edit(), None);
    world
}

/// Every model and all the steering that slabs can run, with every kind of edit. `<…>` is for 3D alone.
const BUSY: &str = r#"
seed = 7
dt = 0.8
world = { size = [420, 390<, 370>], origin = [-70.3, 12.9<, 1000>], edges = "EDGES" }
obstacles = [{ shape = "box", center = [100, 200<, 1180>], size = [90, 140<, 150>] }]
objects = [{ name = "a", position = [0, 20<, 1010>] }, { name = "b", position = [300, 390<, 1360>] }]
edits = [
  { step = 0, add = { group = "hawks", position = [5, 300<, 1300>], velocity = [1, 2<, 3>] } },
  { step = 4, set = ["groups.prey.count=330", "groups.prey.cohesion.radius=80"] },
  { step = 7, startle = { center = [120, 20<, 1020>], radius = 150 } },
  { step = 9, add = { group = "prey", position = [9, 400<, 1369>], velocity = [0, 4<, 4>] } },
  { step = 12, set = ["groups.prey.count=290", "groups.guests.count=11", "objects.0.position=[9, 350<, 1300>]"] },
  { step = 12, set = ["groups.guests.members=['a']", "groups.late={ count = 30, flock_with = ['prey'] }"] },
  { step = 16, set = ["world.size=[400, 250<, 260>]", "obstacles.0.size=[120, 90<, 60>]"] },
  { step = 19, set = ["groups.hawks.agents=[[0, 30<, 1030>, 1, 1<, 1>], [0, 230<, 1230>, 1, -1<, 0>]]", "dt=0.5"] },
]

[groups.prey]
count = 250
field_of_view = 300
noise = 0.05
flock_with = ["guests"]
flee = { from = "hawks", radius = 130 }

[groups.guests]
count = 40
members = ["a", "b"]
flock_with = ["prey"]
home = { radius = 80, weight = 0.5 }
wander = {}

[groups.hawks]
agents = [[10, 40<, 1040>, 3, 4<, 1>], [200, 330<, 1330>, 0, -5<, -2>], [90, 90<, 1090>, 0, 0<, 0>]]
max_speed = 9
wind = { direction = [0, 1<, 1>] }

[groups.swarm]
model = "swarm"
count = 60
neighbor_dist = 30
evade = { from = "hawks", radius = 70 }

[groups.particles]
model = "vicsek"
count = 150
speed = 12
radius = 45

[groups.fish]
model = "couzin"
count = 50
speed = 5
attraction = 60

[groups.spins]
model = "spin"
count = 120
speed = 4
nearest = 0
radius = 55
"#;

fn busy(dimensions: usize, edges: &str) -> Scene {
    let parts = BUSY.split(['<', '>']).step_by(if dimensions == 3 { 1 } else { 2 });
    Scene::from_toml(&parts.collect::<String>().replace("EDGES", edges)).unwrap()
}

fn scene(text: &str) -> Scene {
    Scene::from_toml(text).unwrap()
}
