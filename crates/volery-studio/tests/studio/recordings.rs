//! Recorded trajectories, played as a page does.

use std::fmt::Write;

use proptest::prelude::*;
use serde_json::{Value, json};
use volery::{Scene, World};
use volery_io::CsvTrajectory;
use volery_studio::{Limits, Message, Playback};

/// A stand-in for the page, with a playback and a clock of its own.
struct Viewer {
    playback: Playback,
    now: f64,
    state: Value,
    header: Value,
    instances: Vec<u8>,
    samples: Vec<Value>,
    error: Option<String>,
}

impl Viewer {
    /// A paused recording, or why there is none.
    fn open(name: &str, file: &[u8], limits: Limits) -> Result<Self, String> {
        let (state, header, instances, samples, error) = Default::default();
        let playback = Playback::new(None, limits);
        let mut viewer = Self { playback, now: 0.0, state, header, instances, samples, error };
        file.chunks(100).for_each(|piece| viewer.playback.receive_bytes(piece));
        viewer.attempt(&json!({ "type": "recording", "name": name }))?;
        viewer.ask(&json!({ "type": "pause" }));
        Ok(viewer)
    }

    fn of(text: &str) -> Self {
        Self::open("tracks.csv", text.as_bytes(), Limits::NATIVE).unwrap()
    }

    fn attempt(&mut self, command: &Value) -> Result<(), String> {
        self.playback.receive(&command.to_string());
        self.look();
        self.error.take().map_or(Ok(()), Err)
    }

    #[track_caller]
    fn ask(&mut self, command: &Value) {
        self.attempt(command).unwrap();
    }

    fn seek(&mut self, step: u64) {
        self.ask(&json!({ "type": "seek", "step": step }));
    }

    fn pass(&mut self, seconds: f64) {
        for _ in 0..10 {
            self.now += seconds / 10.0;
            self.look();
        }
    }

    fn look(&mut self) {
        while self.playback.work(self.now) == 0.0 {}
        self.playback.receive(r#"{ "type": "frame" }"#);
        self.playback.work(self.now);
        while let Some(message) = self.playback.next_message() {
            match message {
                Message::Text(text) => {
                    let mut event: Value = serde_json::from_str(&text).unwrap();
                    match event["type"].as_str().unwrap() {
                        "state" => self.state = event["value"].take(),
                        "error" => self.error = event["value"]["message"].as_str().map(Into::into),
                        _ => {}
                    }
                }
                Message::Frame(bytes) => {
                    let (length, rest) = bytes.split_first_chunk().unwrap();
                    let (header, instances) = rest.split_at(u32::from_le_bytes(*length) as usize);
                    (self.header, self.instances) =
                        (serde_json::from_slice(header).unwrap(), instances.into());
                    self.samples.extend(self.header["samples"].as_array().unwrap().iter().cloned());
                }
            }
        }
    }

    /// Where each agent is drawn, in the file's x and y, and the way that it faces.
    fn drawn(&self) -> Vec<[f64; 4]> {
        let origin = |axis: usize| self.state["scene"]["world"]["origin"][axis].as_f64().unwrap_or(0.0);
        let instances = self.instances.chunks(self.header["stride"].as_u64().unwrap() as usize);
        let agent = |bytes: &[u8]| {
            let at = |axis: usize| f64::from(f32::from_le_bytes(bytes.as_chunks().0[axis])) + origin(axis);
            let facing = |axis: usize| f64::from(bytes[bytes.len() - 4 + axis] as i8) / 127.0;
            [at(0), at(1), facing(0), facing(1)]
        };
        instances.map(agent).collect()
    }
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64]) {
    let is_near =
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.01);
    assert!(is_near, "{found:?} is not {expected:?}");
}

/// Eleven frames at ten a second, far from zero. One goes east all along, and one north from the fifth on.
fn two_tracks() -> String {
    let mut text = String::from("frame,time,id,x,y\n");
    for frame in 0..=10 {
        let (number, time) = (frame + 100, f64::from(frame) / 10.0);
        writeln!(text, "{number},{time},7,{},5600000", 500_000 + frame).unwrap();
        if frame >= 4 {
            writeln!(text, "{number},{time},3,500000,{}", 5_600_000 + 2 * frame).unwrap();
        }
    }
    text
}

#[test]
fn a_recording_plays_in_real_time_between_its_frames_and_pauses_at_its_end() {
    let mut viewer = Viewer::of(&two_tracks());
    assert_eq!((&viewer.header["end"], &viewer.header["number"]), (&json!(10), &json!(100)));
    assert_near(viewer.drawn().as_flattened(), &[500_000.0, 5_600_000.0, 1.0, 0.0]);

    viewer.ask(&json!({ "type": "play" }));
    viewer.pass(0.55);
    let expected = [[500_000.0, 5_600_011.0, 0.0, 1.0], [500_005.5, 5_600_000.0, 1.0, 0.0]];
    assert_near(viewer.drawn().as_flattened(), expected.as_flattened());

    viewer.ask(&json!({ "type": "speed", "value": 2 }));
    viewer.pass(0.1);
    assert_near(&[viewer.header["moment"].as_f64().unwrap()], &[7.5]);
    viewer.pass(1.0);
    assert_eq!((&viewer.state["playing"], &viewer.header["number"]), (&json!(false), &json!(110)));
    viewer.ask(&json!({ "type": "play" }));
    assert_eq!((&viewer.state["playing"], &viewer.header["step"]), (&json!(true), &json!(0)));
}

#[test]
fn it_steps_seeks_and_follows_an_agent_but_takes_no_edit() {
    let mut viewer = Viewer::of(&two_tracks());
    viewer.seek(3);
    assert_eq!(viewer.header["counts"], json!([1]));
    viewer.ask(&json!({ "type": "step" }));
    assert_eq!(viewer.header["counts"], json!([2]));
    viewer.seek(u64::MAX);
    assert_eq!(viewer.header["step"], 10);

    viewer.seek(5);
    viewer.ask(&json!({ "type": "select", "at": [0, 10], "within": 3 }));
    assert_eq!(viewer.header["inspection"]["id"], 3);
    assert_eq!(viewer.header["inspection"]["velocity"], json!([0.0, 20.0]));
    let refusal = viewer.attempt(&json!({ "type": "predator", "at": [1, 1] })).unwrap_err();
    assert!(refusal.contains("can only be played"), "{refusal}");
}

#[test]
fn a_run_that_was_recorded_shows_its_own_places_groups_and_measures() {
    let scene = Scene::builtin("predator").unwrap();
    let (mut world, mut csv) = (World::new(&scene).unwrap(), Vec::new());
    let mut trajectory = CsvTrajectory::new(&mut csv, &scene, 2.try_into().unwrap());
    volery_io::run(&mut world, 200, &mut [&mut trajectory], |_| true).unwrap();
    drop(trajectory);

    let mut viewer = Viewer::open("run.csv", &csv, Limits::NATIVE).unwrap();
    viewer.seek(100);
    let places: Vec<f64> = viewer.drawn().iter().flat_map(|agent| [agent[0], agent[1]]).collect();
    assert_near(&places, &world.frame().positions);
    let counts: Vec<usize> = scene.groups.values().map(volery::scene::Group::population).collect();
    assert_eq!((&viewer.header["counts"], &viewer.header["number"]), (&json!(counts), &json!(200)));
    let last: Vec<f64> = serde_json::from_value(viewer.samples.pop().unwrap()).unwrap();
    assert_near(&last, &[100.0, world.polarization(), world.mean_speed()]);
    assert_eq!(viewer.samples.len(), 100);
}

#[test]
fn a_chosen_measure_is_plotted_from_the_start() {
    let mut viewer = Viewer::of(&two_tracks());
    viewer.samples.clear();
    viewer.ask(&json!({ "type": "plot", "measure": "nearest_distance" }));
    viewer.look();
    let sample = viewer.samples.iter().find(|sample| sample[0] == 6).unwrap();
    let expected = [6.0, 0.5_f64.sqrt(), 15.0, 6.0_f64.hypot(12.0)];
    assert_near(&serde_json::from_value::<Vec<f64>>(sample.clone()).unwrap(), &expected);
}

#[test]
fn nobody_streaks_across_an_edge_that_wraps() {
    let mut viewer = Viewer::of("time,id,x,y\n0,0,98,0\n0.1,0,99,0\n0.2,0,0,0\n0.3,0,1,0\n");
    viewer.ask(&json!({ "type": "play" }));
    viewer.pass(0.15);
    assert_near(&viewer.drawn()[0][..2], &[0.0, 0.0]);
}

#[test]
fn people_are_walkers_who_keep_their_facing_as_they_stand_and_sway() {
    let mut text = String::from("# framerate: 25 fps\n# id frame x/cm y/cm\n");
    for frame in 0..100 {
        writeln!(text, "1 {frame} {} {}", frame % 2, 4 * frame.min(50)).unwrap();
    }
    let mut viewer = Viewer::open("hall.txt", text.as_bytes(), Limits::NATIVE).unwrap();
    assert!(viewer.state["floor"].is_object());
    for frame in [0, 30, 80] {
        viewer.seek(frame);
        let [_, y, _, north] = viewer.drawn()[0];
        assert!((y - 0.04 * frame.min(50) as f64).abs() < 1e-3 && north > 0.9, "{y} and {north} in {frame}");
    }
}

#[test]
fn a_file_that_is_given_a_frame_rate_and_a_unit_is_a_crowd_with_a_crowds_plots() {
    // Two go east side by side at 5 cm a frame, and one west, two metres off, until frame 4.
    let mut text = String::from("frame,id,x,y\n");
    for (frame, id) in
        (0..10).flat_map(|frame| (0..3).map(move |id| (frame, id))).filter(|&(frame, id)| id < 2 || frame < 5)
    {
        let (x, y) = if id < 2 { (100 * id + 5 * frame, 0) } else { (300 - 5 * frame, 200) };
        writeln!(text, "{frame},{id},{x},{y}").unwrap();
    }
    let mut viewer = Viewer::of(&text);
    assert!(viewer.state["floor"].is_null());
    let mut reopen = |fps: f64, unit: &str| {
        viewer.playback.receive_bytes(text.as_bytes());
        viewer.attempt(&json!({ "type": "recording", "name": "tracks.csv", "fps": fps, "unit": unit }))
    };
    assert!(reopen(0.0, "cm").unwrap_err().contains("frame rate"));
    assert!(reopen(20.0, "ell").unwrap_err().contains("m, cm or mm"));
    reopen(20.0, "cm").unwrap();
    viewer.ask(&json!({ "type": "pause" }));
    for (frame, gone) in [(4, 0.0), (5, 1.0)] {
        viewer.seek(frame);
        let present: Vec<f64> = serde_json::from_value(viewer.header["present"].clone()).unwrap();
        assert_near(&present, &[frame as f64, gone, 1.0, 1.0]);
    }
    assert_eq!(viewer.header["entered"], 3);
}

#[test]
fn a_bad_or_oversized_file_is_refused_with_its_cause() {
    let tracks = two_tracks();
    let cases = [
        ("frame,id,x,y\n0,0,1,2\n1,0,one,2\n", Limits::NATIVE, "tracks.csv:3: column `x`"),
        ("", Limits::NATIVE, "no trajectory"),
        ("frame,id,x,y\n0,0,nan,nan\n", Limits::NATIVE, "no row has a position"),
        (&tracks, Limits { recording_rows: 17, ..Limits::NATIVE }, "at most 17 rows"),
        (&tracks, Limits { agents: 1, ..Limits::NATIVE }, "at most 1 agents"),
        (&tracks, Limits { recording_bytes: 150, ..Limits::NATIVE }, "too large"),
    ];
    for (text, limits, cause) in cases {
        let refusal = Viewer::open("tracks.csv", text.as_bytes(), limits).err().unwrap();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(
        Viewer::open("tracks.csv", tracks.as_bytes(), Limits { recording_rows: 18, ..Limits::NATIVE })
            .is_ok()
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_tracks_are_drawn_where_they_are_and_inside_the_world(
        rows in prop::collection::btree_map((0..6_u32, 0..4_u32), (-3..3_i32, -3..3_i32), 1..20),
    ) {
        let mut text = String::from("frame,id,x,y\n");
        for ((frame, id), (x, y)) in &rows {
            writeln!(text, "{frame},{id},{x},{y}").unwrap();
        }
        let mut viewer = Viewer::of(&text);
        for step in 0..=viewer.header["end"].as_u64().unwrap() {
            viewer.seek(step);
            let present = rows.iter().filter(|((frame, _), _)| viewer.header["number"] == *frame);
            let expected: Vec<f64> = present.flat_map(|(_, &(x, y))| [x.into(), y.into()]).collect();
            let drawn = viewer.drawn();
            assert_near(&drawn.iter().flat_map(|it| [it[0], it[1]]).collect::<Vec<_>>(), &expected);
            let world: volery::scene::Space = serde_json::from_value(viewer.state["scene"]["world"].clone()).unwrap();
            for agent in drawn {
                prop_assert!((agent[2].hypot(agent[3]) - 1.0).abs() < 0.02);
                prop_assert!((0..2).all(|axis| (agent[axis] - world.middle()[axis]).abs() < world.size[axis] / 2.0));
            }
        }
    }
}
