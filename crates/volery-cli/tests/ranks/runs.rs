//! One world in slabs: its hash, files and measures.

use serde_json::Value;

use crate::Wire::{SharedMemory, Tcp};
use crate::{Folder, json};

fn numbers(table: &[u8]) -> Vec<f64> {
    let rows = csv::Reader::from_reader(table).into_deserialize::<Vec<f64>>();
    rows.flat_map(Result::unwrap).collect()
}

fn assert_near(found: &Value, expected: &Value) {
    assert!((found.as_f64().unwrap() - expected.as_f64().unwrap()).abs() < 1e-5, "{found} is not {expected}");
}

#[test]
fn any_number_of_ranks_on_either_wire_gives_the_files_of_one_process() {
    let folder = Folder::new();
    let run = |name: &str| {
        let trajectories = format!("--out {name}.csv --out {name}.xyz --out {name}.parquet");
        format!("run scene.toml --every 4 --burn-in 10 {trajectories} --measures {name}-measures.csv")
    };
    let one = json(folder.alone(&(run("one") + " --only polarization,mean_speed,mean_neighbors,milling")));
    for job in [2, 3, 4].into_iter().flat_map(|ranks| [(ranks, SharedMemory), (ranks, Tcp)]) {
        let many = json(folder.across(job, &run("many")));
        for key in ["hash", "agents", "steps", "time"] {
            assert_eq!(many[key], one[key], "{key} on {job:?}");
        }
        for kind in ["csv", "xyz", "parquet"] {
            assert!(
                folder.read(&format!("many.{kind}")) == folder.read(&format!("one.{kind}")),
                "{kind} on {job:?}"
            );
        }
        for measure in ["polarization", "mean_speed", "mean_neighbors", "milling"] {
            assert_near(&many["measures"][measure], &one["measures"][measure]);
            assert_near(&many["over_time"][measure]["mean"], &one["over_time"][measure]["mean"]);
        }
        assert_eq!(many["measures"].get("flocks"), Some(&Value::Null));
        let [found, expected] =
            ["many", "one"].map(|name| numbers(&folder.read(&format!("{name}-measures.csv"))));
        assert_eq!((found.len(), expected.len()), (11 * 7, 11 * 7));
        found
            .into_iter()
            .zip(expected)
            .for_each(|(found, expected)| assert_near(&found.into(), &expected.into()));

        let loads = many["ranks"].as_array().unwrap().iter().map(|load| load["agents"].as_u64().unwrap());
        assert_eq!((loads.len(), loads.clone().sum()), (job.0, 457));
        assert!(loads.max() < Some(400));
    }
}

#[test]
fn a_world_of_many_pieces_is_written_whole() {
    let folder = Folder::new();
    let run = "run bands --set groups.particles.count=150000 --set world.size=[400,400] --steps 2 --every 2";
    let one = json(folder.alone(&format!("{run} --out one.xyz")));
    json(folder.across((2, Tcp), &format!("{run} --out many.xyz --out many.snapshot")));
    assert!(folder.read("many.xyz") == folder.read("one.xyz"));
    assert_eq!(json(folder.across((3, SharedMemory), "run many.snapshot"))["hash"], one["hash"]);
}

#[test]
fn a_snapshot_goes_on_with_other_ranks_or_none_and_takes_settings() {
    let folder = Folder::new();
    let (second, third) = ("--steps 10 --set groups.prey.max_speed=6", "--steps 10");
    json(folder.alone("run scene.toml --steps 10 --out a.snapshot"));
    json(folder.alone(&format!("run a.snapshot {second} --out b.snapshot")));
    let one = json(folder.alone("run b.snapshot --steps 20"));

    json(folder.across((4, Tcp), &format!("run a.snapshot {second} --out a.snapshot")));
    json(folder.across((3, SharedMemory), &format!("run a.snapshot {third} --out a.snapshot")));
    let last = json(folder.alone("run a.snapshot --steps 10"));
    assert_eq!((&last["hash"], &last["last_step"]), (&one["hash"], &40.into()));
}

#[test]
fn ranks_may_outnumber_the_agents_and_say_what_they_leave_out() {
    let folder = Folder::new();
    let run = "run standard --set world.size=[200,30] --set groups.birds.count=2 --steps 30";
    let text = String::from_utf8(folder.across((4, SharedMemory), run).output().unwrap().stdout).unwrap();
    let hash = json(folder.alone(run))["hash"].as_str().unwrap().to_owned();
    for part in [&hash[..], "4, with 0 to", "left out        nearest other and sub-flocks"] {
        assert_eq!(text.matches(part).count(), 1, "{text}");
    }
}
