//! Random commands and links, sound and not. None may panic, hang or swell a player, and what it saves repeats its run.
//!
//! Each session follows from its number. `VOLERY_FUZZ=5000` runs that many, and `VOLERY_FUZZ=17..18` only one.

use std::ops::Range;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};
use volery::Scene;
use volery_studio::{Limits, link};

use crate::page::{Page, hash_of_run};

const SESSIONS: u64 = 30;
const COMMANDS: usize = 30;
const LIMITS: Limits = Limits { agents: 800, pairs: 2e7, timeline_bytes: 4 << 20, ..Limits::WASM };
/// Far more than a sound session takes, also on a busy machine.
const MOST_TIME: Duration = Duration::from_secs(30);
const MOST_BYTES: u64 = 128 << 20;

const SCENES: &str = "sparse predator obstacles aviary swarm swarm swarm follow-path follow-leader seek-arrive mill \
                      ladybirds-8 ladybirds-obstacles corridor families evacuation";
const ANY: &str = "set set set set set set obstacle move remove clear select seek seek step restart play pause \
                   speed view theme search plot link link file share export";
const FLOCK: &str = "predator startle attract";
const CROWD: &str = "wall plan walker goal";
const EDITOR: &str =
    "addObject property property rename delete assign unassign loadMembers undo undo redo choose";
const RARE: &str = "lesson preview load restore recording backup dance";
const PATHS: &str = "dt seed world.edges world.size world.origin world.walkable obstacles obstacles.0 \
                     obstacles.0.radius groups groups.hunters groups.*.goal objects.0 measure.lines . 0";
const WORDS: &str =
    "open bounce steer wrap stay leave vectorial cube bird boids walker Boid_1 Hive a.b \"\\ é";
const ODD: [f64; 14] = [0.0, -1.0, 1.0, 2.0, 300.0, 1e-300, 1e-30, 1e-9, 1e-4, 1e4, 1e9, 1e12, -1e12, 1e300];

struct Session {
    rng: Rng,
    page: Page,
}

impl Session {
    fn word(&mut self, words: &str) -> String {
        self.rng.choice(words.split_whitespace().collect::<Vec<_>>()).unwrap().into()
    }

    /// Mostly up to `usual`.
    fn number(&mut self, usual: f64) -> f64 {
        if self.rng.u8(..6) == 0 { self.rng.choice(ODD).unwrap() } else { usual * self.rng.f64() }
    }

    fn point(&mut self, share: f64) -> Vec<f64> {
        self.page
            .world()
            .scene()
            .world
            .size
            .clone()
            .into_iter()
            .map(|side| self.number(share * side))
            .collect()
    }

    fn anything(&mut self) -> Value {
        match self.rng.u8(..8) {
            0 => Value::Null,
            1 => self.rng.bool().into(),
            2 => self.word(WORDS).into(),
            3 => self.point(1.0).into(),
            4 => (0..self.rng.u8(..4)).map(|_| self.anything()).collect(),
            5 => json!({ "radius": self.number(50.0), "count": self.rng.u8(..) }),
            6 => self.rng.u64(..).into(),
            _ => self.number(10.0).into(),
        }
    }

    /// An item of one of the state's lists, as the page would offer it.
    fn offered(&mut self, list: &str) -> Value {
        let items = self.page.state.pointer(list).and_then(Value::as_array);
        items.and_then(|items| self.rng.choice(items)).cloned().unwrap_or_default()
    }

    fn setting(&mut self) -> Value {
        let control = self.offered("/controls");
        let value: Value = match control["max"].as_f64() {
            Some(most) if control["step"] == 1.0 => self.number(most).round().into(),
            Some(most) => self.number(most).into(),
            None => self.word(WORDS).into(),
        };
        match self.rng.u8(..5) {
            0 => json!({ "path": self.word(PATHS), "value": self.anything() }),
            _ => json!({ "path": control["path"], "value": value }),
        }
    }

    /// The saved run with some of its numbers and lines changed.
    fn damaged_file(&mut self) -> String {
        let saved = self.page.ask(json!({ "type": "save" }));
        let mut lines: Vec<String> = saved["text"].as_str().unwrap().lines().map(String::from).collect();
        for _ in 0..self.rng.u8(..4) {
            let [at, other] = [(); 2].map(|()| self.rng.usize(..lines.len()));
            let words = lines[at].split([' ', ',', '[', ']', '(', ')', '=', '"']);
            let numbers: Vec<&str> = words.filter(|word| word.parse::<f64>().is_ok()).collect();
            lines[at] = match (self.rng.u8(..8), self.rng.choice(numbers)) {
                (0, _) => String::new(),
                (1, _) => lines[other].clone(),
                (2, Some(old)) => lines[at].replacen(old, &self.word("nan inf -0 4294967296 [] ''"), 1),
                (_, Some(old)) => lines[at].replacen(old, &format!("{:?}", self.number(20.0)), 1),
                (_, None) => continue,
            };
        }
        lines.join("\n")
    }

    fn damaged_link(&mut self) -> String {
        let mut link = link::encode(&self.damaged_file()).unwrap();
        let at = self.rng.usize(..link.len());
        match self.rng.u8(..8) {
            0 => link.truncate(at),
            1 => link.replace_range(at..=at, &self.rng.alphanumeric().to_string()),
            _ => {}
        }
        link
    }

    fn fields(&mut self, kind: &str) -> Value {
        let (item, other) = (self.offered("/editor/items"), self.offered("/editor/items"));
        let swarm = &self.page.state["editor"]["items"][0][0].clone();
        match kind {
            "set" => self.setting(),
            "link" => json!({ "type": "load", "link": self.damaged_link() }),
            "file" => json!({ "type": "load", "text": self.damaged_file(), "name": self.word(WORDS) }),
            "load" => json!({ "builtin": self.word(SCENES) }),
            "restore" => json!({ "link": self.damaged_link(), "run": 1, "name": "", "step": 9, "end": 90 }),
            "seek" => json!({ "step": self.rng.u8(..60) }),
            "speed" => json!({ "value": self.number(4.0) }),
            "theme" => json!({ "value": self.word("dark light") }),
            "search" | "preview" => json!({ "name": self.word("grid brute kd-tree bvh ladybirds-2") }),
            "plot" => json!({ "measure": self.word("milling flocks nearest_distance correlation_length") }),
            "lesson" => json!({ "experiment": self.word("speed noise attack turn") }),
            "plan" => json!({ "side": [self.rng.u8(..2), self.rng.u8(..8)], "by": self.point(0.05) }),
            "assign" | "loadMembers" => {
                json!({ "item": swarm, "name": other[1], "predator": self.rng.bool(), "create": self.rng.bool() })
            }
            "rename" | "unassign" => {
                json!({ "item": item[0], "name": self.rng.choice([&other[1], &json!("New")]) })
            }
            "property" => {
                let (item, keys, value) = match self.rng.u8(..6) {
                    0 => (swarm, "position size", self.point(0.5).into()),
                    1 => (swarm, "held debug", self.rng.bool().into()),
                    2 => (swarm, "max_speed neighbor_dist turn_factor", self.number(3.0).into()),
                    3 => (&item[0], "position", self.point(0.5).into()),
                    4 => (&item[0], "scale", self.number(3.0).into()),
                    _ => (
                        self.rng.choice([swarm, &item[0]]).unwrap(),
                        "mesh members name agent count",
                        self.anything(),
                    ),
                };
                json!({ "item": item, "key": self.word(keys), "value": value })
            }
            _ => json!({
                "at": self.point(1.0), "from": self.point(1.0), "to": self.point(1.0), "by": self.point(0.1),
                "goal": self.rng.bool().then(|| self.point(1.0)), "radius": self.rng.bool().then(|| self.number(5.0)),
                "id": self.rng.u8(..4), "group": self.offered("/groups")["name"], "item": item[0],
                "shape": self.word("round box"), "colorBy": self.word("flock speed group"),
                "mesh": self.rng.bool().then(|| self.word("cube bird")), "count": self.rng.u8(..9),
                "format": self.word("toml json"), "fresh": self.rng.bool(), "seed": self.rng.u8(..),
            }),
        }
    }

    fn command(&mut self) -> Value {
        let own = if self.page.world().scene().is_crowd() { CROWD } else { FLOCK };
        let editing = if self.page.state["editor"].is_null() { ANY } else { EDITOR };
        let kinds = match self.rng.u8(..20) {
            0 => self.rng.choice([RARE, FLOCK, CROWD, EDITOR]).unwrap(),
            1..5 => own,
            5..11 => editing,
            _ => ANY,
        };
        let kind = self.word(kinds);
        let mut command = self.fields(&kind);
        let fields = command.as_object_mut().unwrap();
        fields.entry("type").or_insert(kind.into());
        // A seek far ahead is long by right.
        let keys: Vec<String> = fields.keys().filter(|key| *key != "step").cloned().collect();
        if self.rng.u8(..8) == 0 {
            command[self.rng.choice(keys).unwrap()] = self.anything();
        }
        command
    }
}

fn run(number: u64) {
    let mut rng = Rng::with_seed(number);
    let name = rng.choice(SCENES.split_whitespace().collect::<Vec<_>>()).unwrap();
    let mut session = Session { rng, page: Page::with(&Scene::builtin(name).unwrap(), LIMITS) };
    // This is shown only if the test fails.
    println!("session {number}: {name}");
    for _ in 0..COMMANDS {
        let command = session.command();
        println!("  {command}");
        session.page.send(command);
        if session.rng.bool() {
            session.page.send(json!({ "type": "frame" }));
            for _ in 0..session.rng.u8(..12) {
                session.page.now += session.page.work().min(0.02);
            }
        }
    }
    let page = &mut session.page;
    page.ask(json!({ "type": "lesson" }));
    page.ask(json!({ "type": "pause" }));
    let scene = page.saved();
    if page.look()["seeking"] == false {
        assert_eq!(hash_of_run(&scene, scene.steps), page.hash());
    }
}

fn sessions() -> Range<u64> {
    let Ok(text) = std::env::var("VOLERY_FUZZ") else { return 0..SESSIONS };
    let (start, end) = text.split_once("..").unwrap_or(("0", &text));
    start.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn whatever_is_commanded_the_player_goes_on_and_its_saved_file_repeats_the_run() {
    for number in sessions() {
        let start = Instant::now();
        let bytes = allocation_counter::measure(|| run(number)).bytes_max;
        assert!(bytes < MOST_BYTES, "session {number} took {bytes} bytes");
        assert!(start.elapsed() < MOST_TIME, "session {number} took {:?}", start.elapsed());
    }
}
