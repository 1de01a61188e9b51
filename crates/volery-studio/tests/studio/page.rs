//! A stand-in for the page, with a player and a clock of its own.

use serde_json::{Value, json};
use volery::{Scene, World};
use volery_studio::{Limits, Message, Player};

pub struct Page {
    pub player: Player,
    pub now: f64,
    /// The seconds that each step takes.
    pub step_cost: f64,
    /// The seconds that each piece of work takes besides.
    pub work_cost: f64,
    /// The last report of an experiment.
    pub lesson: Value,
    pub state: Value,
    /// The last frame's header and instances.
    pub frame: (Value, Vec<u8>),
    pub frames: usize,
    /// The plots, put together as the protocol says.
    pub samples: Vec<Value>,
    /// Answers and errors that have not been looked at.
    pub answers: Vec<Value>,
}

impl Page {
    /// A paused built-in scene.
    pub fn new(name: &str) -> Self {
        Self::with(&Scene::builtin(name).unwrap(), Limits::NATIVE)
    }

    pub fn with(scene: &Scene, limits: Limits) -> Self {
        Self::of(Player::new(scene, "test", limits).unwrap())
    }

    pub fn of(player: Player) -> Self {
        let mut page = Self {
            player,
            now: 0.0,
            step_cost: 0.0,
            work_cost: 0.0,
            lesson: Value::Null,
            state: Value::Null,
            frame: (Value::Null, Vec::new()),
            frames: 0,
            samples: Vec::new(),
            answers: Vec::new(),
        };
        page.ask(json!({ "type": "pause" }));
        page
    }

    pub fn world(&self) -> &World {
        self.player.world()
    }

    pub fn step(&self) -> u64 {
        self.world().steps_taken()
    }

    pub fn hash(&self) -> u64 {
        self.world().hash()
    }

    #[allow(clippy::needless_pass_by_value, reason = "every caller builds the command in place")]
    pub fn send(&mut self, command: Value) {
        self.player.receive(&command.to_string());
    }

    /// Lets the player do one piece of work, and returns how long it would then sleep.
    pub fn work(&mut self) -> f64 {
        let before = self.step();
        let wait = self.player.work(self.now);
        self.now += self.work_cost + if self.step() == before + 1 { self.step_cost } else { 0.0 };
        while let Some(message) = self.player.next_message() {
            match message {
                Message::Text(text) => self.read(serde_json::from_str(&text).unwrap()),
                Message::Frame(bytes) => self.draw(&bytes),
            }
        }
        wait
    }

    fn read(&mut self, mut message: Value) {
        if message["type"] == "state" {
            self.state = message["value"].take();
        } else if message["type"] == "lesson" {
            self.lesson = message["value"].take();
        } else if message["type"] != "hello" {
            self.answers.push(message);
        }
    }

    fn draw(&mut self, bytes: &[u8]) {
        let (length, rest) = bytes.split_first_chunk().unwrap();
        let (header, instances) = rest.split_at(u32::from_le_bytes(*length) as usize);
        assert_eq!(header.len() % 4, 0, "the instances are not aligned");
        self.frame = (serde_json::from_slice(header).unwrap(), instances.into());
        self.frames += 1;
        for sample in self.frame.0["samples"].as_array().unwrap() {
            self.samples.truncate(self.samples.partition_point(|old| old[0].as_u64() < sample[0].as_u64()));
            self.samples.push(sample.clone());
        }
    }

    /// Lets time pass as a host does, sleeping whenever the player says that it can.
    pub fn pass(&mut self, seconds: f64) {
        let until = self.now + seconds;
        while self.now < until {
            let wait = self.work();
            self.now += wait.min(until - self.now).max(0.0);
        }
    }

    /// Asks for frames at a screen's rate.
    pub fn watch(&mut self, seconds: f64, hertz: f64) {
        for _ in 0..(seconds * hertz).round() as u32 {
            self.send(json!({ "type": "frame" }));
            self.pass(1.0 / hertz);
        }
    }

    /// The answer to a command, or its error's message.
    pub fn attempt(&mut self, mut command: Value) -> Result<Value, String> {
        command["ticket"] = 7.into();
        self.send(command);
        loop {
            let wait = self.work();
            if let Some(at) = self.answers.iter().position(|answer| answer["ticket"] == 7) {
                let mut answer = self.answers.remove(at);
                let value = answer["value"].take();
                return if answer["type"] == "reply" { Ok(value) } else { Err(value["message"].to_string()) };
            }
            assert!(wait.is_finite(), "the player sleeps without having answered");
            self.now += wait;
        }
    }

    #[track_caller]
    pub fn ask(&mut self, command: Value) -> Value {
        self.attempt(command).unwrap()
    }

    #[track_caller]
    pub fn seek(&mut self, step: u64) {
        self.ask(json!({ "type": "seek", "step": step }));
    }

    #[track_caller]
    pub fn set(&mut self, path: &str, value: impl Into<Value>) {
        self.ask(json!({ "type": "set", "path": path, "value": value.into() }));
    }

    /// The header of the present frame.
    pub fn look(&mut self) -> Value {
        self.send(json!({ "type": "frame" }));
        self.work();
        self.frame.0.clone()
    }

    /// The scene in the file that saving gives.
    pub fn saved(&mut self) -> Scene {
        Scene::from_toml(self.ask(json!({ "type": "save" }))["text"].as_str().unwrap()).unwrap()
    }

    /// Uses every tool once, over 400 steps of a 2D scene with the group `birds`.
    pub fn meddle(&mut self) {
        let commands = [
            json!({ "type": "set", "path": "groups.birds.count", "value": 140 }),
            json!({ "type": "predator", "at": [100.123_456, 200] }),
            json!({ "type": "obstacle", "shape": "box", "at": [600, 300] }),
            json!({ "type": "startle", "at": [500, 300], "radius": 400 }),
            json!({ "type": "move", "id": 0, "by": [30.5, -20] }),
            json!({ "type": "attract", "at": [300, 400] }),
            json!({ "type": "set", "path": "world.edges", "value": "bounce" }),
            json!({ "type": "set", "path": "groups.birds.perception", "value": 61.5 }),
            json!({ "type": "remove", "id": 0 }),
            json!({ "type": "clear" }),
        ];
        for command in commands {
            self.ask(command);
            self.seek(self.step() + 40);
        }
    }
}

/// The hash that `volery run` would give.
pub fn hash_of_run(scene: &Scene, steps: u64) -> u64 {
    let mut world = World::new(scene).unwrap();
    world.advance(steps);
    world.hash()
}
