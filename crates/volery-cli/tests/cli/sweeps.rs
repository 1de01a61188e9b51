//! `volery sweep`, and the comparison of searches in `volery bench`.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::Folder;

fn rows(folder: &Folder, name: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(folder.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
}

fn files(folder: &Folder) -> Vec<(String, Vec<u8>)> {
    folder.names().into_iter().map(|name| (name.clone(), fs::read(folder.path(&name)).unwrap())).collect()
}

#[test]
fn one_command_draws_order_against_noise_for_several_sizes() {
    let folder = Folder::new();
    let report = folder.json("sweep vicsek --vary noise=1,6 --sizes 25,100 --steps 400 --replicates 2");
    assert_eq!(folder.names(), ["scene.toml", "sweep.csv", "sweep.png"]);
    assert!(fs::read(folder.path("sweep.png")).unwrap().starts_with(b"\x89PNG"));
    let order = |at: usize| report["combinations"][at]["measures"]["polarization"]["mean"].as_f64().unwrap();
    assert!(order(0) > 0.9 && order(1) > 0.9);
    // N headings at random add up to a length of sqrt(pi N) / 2.
    assert!((order(2) - 0.177).abs() < 0.05 && (order(3) - 0.089).abs() < 0.025);

    let rows = rows(&folder, "sweep.csv");
    assert_eq!(rows.iter().map(|row| &row["seed"]).collect::<HashSet<_>>().len(), 8);
    assert_eq!(["noise", "count", "replicate"].map(|column| &rows[5][column]), ["6", "25", "2"]);
    assert!(rows[5]["settings"].ends_with("world.size=[2.5,2.5]"));
}

#[test]
fn any_row_runs_again_to_its_hash() {
    let folder = Folder::new();
    for (name, x) in [("a;b.csv", 10), ("c\"d.csv", 50)] {
        folder.write(name, &format!("x,y,vx,vy\n{x},5,1,2\n20,9,2,1\n"));
    }
    for options in [
        "scene.toml --vary world.edges=wrap,bounce --sizes 7 --set groups.prey.max_speed=3 --seed 9",
        "scene.toml --vary groups.prey.agents=a;b.csv,c\"d.csv --set description=<é>;\"x\"=1",
        "vicsek --vary noise_kind=angular,vectorial --vary steps=10",
        "ladybirds-2 --vary sight=2,5",
    ] {
        folder.run(&format!("sweep {options} --replicates 2 --out runs.csv"));
        let rows = rows(&folder, "runs.csv");
        assert!(rows[0]["hash"] != rows[3]["hash"], "{options}");
        for row in &rows {
            let again = folder.json(&format!("run runs.csv:{}", row["run"]));
            assert_eq!(
                (&again["hash"], again["steps"].to_string()),
                (&row["hash"].clone().into(), row["steps_taken"].clone())
            );
        }
        folder.run("convert runs.csv:4 row.toml");
        assert_eq!(folder.json("run row.toml")["hash"], rows[3]["hash"], "{options}");
    }
    folder.refuse("run runs.csv:1 --out runs.csv", &["inputs"]);
    folder.refuse("run runs.csv:5", &["no run \"5\""]);
    folder.refuse("run a;b.csv:1", &["not a table that `volery sweep` wrote"]);
}

#[test]
fn a_sweep_that_is_killed_again_and_again_ends_with_the_same_bytes() {
    let job = "sweep vicsek --vary noise=1..5 --steps 600 --out order.svg";
    let (folder, undisturbed) = (Folder::new(), Folder::new());
    folder.write("order.csv", "an older table");
    for threads in [3, 1, 2] {
        let mut command = folder.command(&format!("{job} --threads {threads}"));
        let mut sweep = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut progress = BufReader::new(sweep.stderr.take().unwrap()).lines();
        assert!(progress.any(|line| line.unwrap().ends_with("left")));
        sweep.kill().unwrap();
        sweep.wait().unwrap();
        assert_eq!(folder.read("order.csv"), "an older table");
        folder.write("order.journal", &(folder.read("order.journal") + "[[3,1],[400,6"));
    }
    folder.refuse(&format!("{job} --seed 2"), &["another sweep", "--restart"]);
    let resumed = folder.command(job).output().unwrap();
    assert!(crate::stderr(&resumed).starts_with("resuming after"));
    assert_eq!(resumed.stdout, undisturbed.run(&format!("{job} --threads 1")).as_bytes());
    assert_eq!(files(&folder), files(&undisturbed));
}

#[test]
fn a_run_that_fails_leaves_the_table_as_it_was() {
    let folder = Folder::new();
    folder.write("sweep.csv", "an older table");
    folder.write("room.toml", "steps = 5\n[groups.people]\nmodel = 'walker'\ncount = 2\narea = [[0, 0], [3, 3]]\ndirection = [1, 0]");
    folder.refuse("sweep room.toml --vary count=2,5000", &["count = 5000"]);
    assert_eq!(folder.read("sweep.csv"), "an older table");
}

#[test]
fn a_bad_sweep_is_refused_and_leaves_nothing_behind() {
    let folder = Folder::new();
    for (options, cause) in [
        ("--vary noise", "noise=1,2,3"),
        ("--vary noise=", "has no values"),
        ("--vary nois=1", "did you mean `noise`"),
        ("--vary world.edge=wrap", "did you mean `edges`"),
        ("--vary noise=1,-1", "noise = -1"),
        ("--vary noise=1..inf", "finite"),
        ("--vary noise=0..1:0", "other than 0"),
        ("--vary noise=0..1:x2", "above 0"),
        ("--vary noise_kind=angular,vector", "did you mean `vectorial`"),
        ("--vary count=1..2:0.5", "count = 1.5"),
        ("--vary seed=1,2", "replicate"),
        ("--vary noise=1 --vary groups.particles.noise=2", "varied twice"),
        ("--vary noise=0..1:1e-30", "more than 50000"),
        ("--vary noise=0..1:0.001 --vary speed=1..2:0.001", "1002001 combinations"),
        ("--replicates 4000000000", "the limit is 1000000"),
        ("--steps 9000000000000", "agent-steps"),
        ("--sizes 10 --vary world.size=[2,2]", "keep the density"),
        ("--burn-in 2000", "leaves nothing"),
        ("--measure polarisation", "did you mean `polarization`"),
        ("--out table.txt", ".csv"),
        ("--out lost/table.csv", "there is no folder lost"),
        ("--journal scene.toml", "something else"),
    ] {
        folder.refuse(&format!("sweep vicsek {options}"), &[cause]);
    }
    folder.refuse("sweep corridor --sizes 10", &["density of walkers"]);
    assert_eq!(folder.names(), ["scene.toml"]);
}

#[test]
fn bench_compares_four_searches_that_agree() {
    let folder = Folder::new();
    let costs = folder.json("bench --searches --agents 200 --model vicsek --out costs.svg");
    let costs = costs.as_array().unwrap();
    assert_eq!(
        costs.iter().map(|cost| cost["agents"].clone()).collect::<Vec<_>>(),
        [[100; 4], [200; 4]].concat()
    );
    let stepped = folder.json("bench --agents 200 --model vicsek --search bvh --steps 1");
    for (cost, search) in costs[4..].iter().zip(["grid", "brute", "kd-tree", "bvh"]) {
        assert_eq!((&cost["search"], &cost["hash"]), (&search.into(), &stepped[0]["hash"]));
        assert_eq!(cost["mean_neighbors"], costs[4]["mean_neighbors"]);
        assert!(cost["query_seconds"].as_f64().unwrap() > 0.0);
        assert!(folder.read("costs.svg").contains(&format!(">{search}</text>")));
    }
    assert!(folder.run("bench --agents 50 --nearest 7 --steps 1").contains("7 nearest"));
    folder.refuse("bench --model couzin --nearest 7", &["has no `nearest`"]);
    folder.refuse("bench --searches --walkers 5", &["--searches"]);
}
