//! Tables of agents and trajectories. Whatever is read must also be measured.

use std::num::NonZeroU64;
use std::path::Path;

use volery::measure::{Flock, Measure, Tracks};
use volery::scene::Gauges;
use volery::{Frame, Scene, World};
use volery_io::tracks::{self, Options, Watcher};
use volery_io::{CsvTrajectory, JuelichTrajectory, ParquetTrajectory, Result, Sink, XyzTrajectory};
use volery_io::{read_agents, read_walkers};

use crate::{fuzz, mutate};

const AGENTS: [&str; 3] = [
    "x,y,vx,vy,goal_x,goal_y,radius\n1.5,20,-0.25,4,9,9,0.2\n300.125,6,7,0.5,,,\n",
    "\u{feff}Start\r\nname;X [m];Y [m];VX;VY;speed\r\n\"a;\r\nb\";1,5;20;-0,25;4;1\r\n\r\né;3;6;7;0,5;2\r\n",
    "# x y vx vy\r  1.5   20\t-0.25  4\r# a remark\r  300.125  6   7  5e-1\r",
];

const TRACKS: [&str; 2] = [
    "Trial 3\r\nTime (ms);Track ID;X [mm];Y [mm]\r\n1000;rex;40;30\r\n0;rex;10,5;20\r\n500;rex;20;NaN\r\n0;7;1;2\r\n",
    "7 0 100 200 176\n7 1 200 200 176\n7 2 400 300 176\n8 1 150 200 170\n",
];

#[test]
fn agent_tables() {
    fuzz(("agents.csv", 1000), &AGENTS, mutate::text, |path| {
        let [birds, walkers] = [read_agents(path, 2), read_walkers(path)];
        birds.or(walkers).map(drop)
    });
}

struct Meter(Vec<f64>, Option<Tracks>);

impl Watcher for Meter {
    fn watch(&mut self, frame: &Frame) -> Result<()> {
        let flock = Flock::of_frame(frame, &self.0);
        for measure in Measure::ALL {
            flock.measure(measure);
        }
        self.1.iter_mut().for_each(|crowd| crowd.watch(frame));
        Ok(())
    }
}

fn measure(path: &Path) -> Result<()> {
    let (meter, _) = tracks::read(path, &Options::default(), |facts| {
        let crowd = (facts.dimensions == 2).then(|| Tracks::new(&Gauges::default(), &facts.period));
        Ok(Meter(facts.period.clone(), crowd.transpose()?))
    })?;
    meter.1.as_ref().map(Tracks::measures);
    Ok(())
}

/// A short run, as the sink that `open` makes writes it.
fn written(open: impl for<'a> Fn(&'a mut Vec<u8>, &Scene, NonZeroU64) -> Box<dyn Sink + 'a>) -> Vec<u8> {
    let (scene, mut bytes) = (Scene::from_toml("groups.a.count = 3").unwrap(), Vec::new());
    let mut sink = open(&mut bytes, &scene, NonZeroU64::MIN);
    volery_io::run(&mut World::new(&scene).unwrap(), 3, &mut [&mut *sink], |_| true).unwrap();
    drop(sink);
    bytes
}

#[test]
fn text_trajectories() {
    let csv = written(|file, scene, every| Box::new(CsvTrajectory::new(file, scene, every)));
    let juelich = written(|file, scene, every| Box::new(JuelichTrajectory::new(file, scene, every).unwrap()));
    fuzz(("tracks.txt", 1000), &[csv, juelich, TRACKS[0].into(), TRACKS[1].into()], mutate::text, measure);
    let xyz = written(|file, scene, every| Box::new(XyzTrajectory::new(file, scene, every).unwrap()));
    let other = "2\nLattice=\"4 0 0 0 5 0 0 0 6\" pbc=[T, F, T] Time=0.5\nO 1 2 3\nH 4 5 6\n".repeat(3);
    fuzz(("tracks.xyz", 300), &[xyz, other.into()], mutate::text, measure);
}

/// The two files were written by pyarrow, with the pages and encodings that Volery's own lack.
#[test]
fn parquet_trajectories() {
    let ours = written(|file, scene, every| Box::new(ParquetTrajectory::new(file, scene, every).unwrap()));
    let samples =
        [&ours[..], include_bytes!("snappy-deltas.parquet"), include_bytes!("zstd-dictionary.parquet")];
    fuzz(("tracks.parquet", 1000), &samples, |file, _, dice| mutate::bytes(file, dice), measure);
}
