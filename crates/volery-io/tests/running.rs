//! The loop that feeds sinks.

use std::io;

use volery::{Frame, Scene, World};
use volery_io::{Checkpoints, Sink, run};

/// Keeps the steps that it is given: each multiple of `every`, and the last.
#[derive(Default)]
struct Recorder {
    every: u64,
    steps: Vec<u64>,
    is_finished: bool,
}

impl Sink for Recorder {
    fn wants(&self, step: u64, is_last: bool) -> bool {
        is_last || step.is_multiple_of(self.every)
    }

    fn write(&mut self, frame: &Frame, _: &Scene) -> io::Result<()> {
        self.steps.push(frame.step);
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.is_finished = true;
        Ok(())
    }
}

#[test]
fn each_sink_gets_the_steps_that_it_wants() {
    let mut world = World::new(&Scene::builtin("classic").unwrap()).unwrap();
    let [mut thirds, mut fifths] = [3, 5].map(|every| Recorder { every, ..Recorder::default() });
    let outcome = run(&mut world, 10, &mut [&mut thirds, &mut fifths], |_| true).unwrap();
    assert_eq!((thirds.steps, fifths.steps), (vec![0, 3, 6, 9, 10], vec![0, 5, 10]));
    assert_eq!((outcome.steps, outcome.agent_steps), (10, 10 * world.len() as u64));
}

#[test]
fn a_stopped_run_still_gives_its_last_frame_and_finishes() {
    let mut world = World::new(&Scene::builtin("classic").unwrap()).unwrap();
    let mut sink = Recorder { every: 5, ..Recorder::default() };
    let outcome = run(&mut world, 100, &mut [&mut sink], |done| done < 7).unwrap();
    assert_eq!((outcome.steps, world.steps_taken()), (7, 7));
    assert!(outcome.was_stopped);
    assert_eq!((sink.steps, sink.is_finished), (vec![0, 5, 7], true));
}

#[test]
fn checkpoints_leave_the_last_step_to_the_final_snapshot() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.snapshot");
    let mut checkpoints =
        Checkpoints { paths: vec![path.clone()], every: 5.try_into().unwrap(), first_step: 0 };
    let mut world = World::new(&Scene::builtin("classic").unwrap()).unwrap();
    run(&mut world, 15, &mut [&mut checkpoints], |_| true).unwrap();
    assert_eq!(World::restore(std::fs::File::open(path).unwrap()).unwrap().steps_taken(), 10);
}
