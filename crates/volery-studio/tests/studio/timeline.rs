//! Winding back, branching, and what a timeline may cost.

use serde_json::json;
use volery::scene::MAX_EDITS;
use volery::{Scene, Workload, World};
use volery_studio::Limits;

use crate::page::{Page, hash_of_run};

#[test]
fn a_seek_gives_the_bits_of_the_unbroken_run() {
    // The smaller timelines have to thin their checkpoints, the smallest down to the first.
    for timeline_bytes in [0, 100_000, usize::MAX] {
        let mut page =
            Page::with(&Scene::builtin("classic").unwrap(), Limits { timeline_bytes, ..Limits::NATIVE });
        page.meddle();
        let mut world = World::new(&page.saved()).unwrap();
        let mut hashes = vec![world.hash()];
        for _ in 0..450 {
            world.step();
            hashes.push(world.hash());
        }
        for step in [400, 399, 0, 160, 159, 161, 320, 40, 450, 32, 1, 200] {
            page.seek(step);
            assert_eq!(page.hash(), hashes[step as usize], "at step {step}");
            assert_eq!(page.look()["hash"], format!("{:016x}", page.hash()));
        }
    }
}

#[test]
fn an_edit_in_the_past_drops_what_followed() {
    let mut page = Page::new("classic");
    page.meddle();
    page.seek(100);
    assert_eq!(page.look()["end"], 400);
    page.set("groups.birds.max_force", 0.3);
    let frame = page.look();
    assert_eq!((&frame["end"], &frame["edits"]), (&json!(100), &json!([0, 40, 80, 100])));

    page.seek(300);
    let scene = page.saved();
    assert_eq!((scene.edits.len(), page.hash()), (4, hash_of_run(&scene, 300)));
}

#[test]
fn a_long_seek_shows_its_progress_and_edits_wait_for_it() {
    let mut page = Page::new("classic");
    page.send(json!({ "type": "seek", "step": 500 }));
    page.send(json!({ "type": "startle", "at": [640, 360] }));
    page.ask(json!({ "type": "theme", "value": "light" }));
    let frame = page.look();
    assert!(frame["seeking"] == true && frame["target"] == 500 && page.step() < 5, "{frame}");
    assert_eq!(page.saved().edits[0].step, 500);
}

#[test]
fn a_load_ends_a_seek_and_what_waited_for_it() {
    let mut page = Page::new("classic");
    page.send(json!({ "type": "seek", "step": 1e8 }));
    page.send(json!({ "type": "predator", "at": [640, 360] }));
    page.ask(json!({ "type": "load", "builtin": "sparse" }));
    assert_eq!((page.step(), page.saved().edits.len()), (0, 0));
}

#[test]
fn a_drag_at_one_step_is_one_edit_and_leaves_no_trace_of_its_way() {
    let [mut dragged, mut typed] = [(); 2].map(|()| Page::new("classic"));
    dragged.seek(50);
    typed.seek(50);
    for count in [90, 10, 400, 120] {
        dragged.set("groups.birds.count", count);
    }
    typed.set("groups.birds.count", 120);
    assert_eq!((dragged.saved(), dragged.hash()), (typed.saved(), typed.hash()));
}

#[test]
fn moves_of_an_obstacle_add_up() {
    let mut page = Page::new("classic");
    let id = page.ask(json!({ "type": "obstacle", "shape": "round", "at": [100, 100] }))["id"].take();
    for _ in 0..3 {
        page.send(json!({ "type": "move", "id": id, "by": [10, 0] }));
        page.send(json!({ "type": "move", "id": id, "by": [0, 5] }));
        page.pass(0.1);
    }
    assert_eq!(page.state["obstacles"][0]["center"], json!([130.0, 115.0]));
    assert_eq!(page.saved().edits.len(), 2);
}

#[test]
fn ten_minutes_of_dragging_fit_the_timeline() {
    let mut page = Page::new("sparse");
    page.set("groups.birds.count", 5);
    page.ask(json!({ "type": "play" }));
    for turn in 1..=36_000 {
        page.send(json!({ "type": "set", "path": "groups.birds.noise", "value": f64::from(turn) / 1e6 }));
        page.pass(1.0 / 60.0);
    }
    let scene = page.saved();
    assert!(page.answers.is_empty() && scene.edits.len() < MAX_EDITS / 2, "{} edits", scene.edits.len());
    assert_eq!(page.state["scene"]["groups"]["birds"]["noise"], 0.036);
}

#[test]
fn a_full_timeline_starts_anew_where_the_flock_is() {
    let mut scene = Scene::builtin("sparse").unwrap();
    scene.edits.resize_with(MAX_EDITS, Default::default);
    let mut page = Page::with(&scene, Limits::NATIVE);
    page.seek(30);
    let before = page.world().frame();
    page.set("groups.birds.max_force", 0.2);
    assert_eq!(page.world().frame().positions, before.positions);
    assert!(page.answers[0]["value"]["message"].as_str().unwrap().contains("starts anew"));

    page.seek(20);
    assert_eq!(page.hash(), hash_of_run(&page.saved(), 20));
}

#[test]
fn the_timeline_keeps_to_its_bytes() {
    const BYTES: usize = 1_000_000;
    // Few enough agents to be stepped on this thread, whose allocations are all that is counted.
    let scene = Workload { agents: 2_000, neighbors: 3.0, ..Workload::default() }.scene();
    let held = |timeline_bytes| {
        let mut page = Page::with(&scene, Limits { timeline_bytes, ..Limits::NATIVE });
        allocation_counter::measure(|| page.seek(1_500)).bytes_current as usize
    };
    let (bare, bounded, unbounded) = (held(0), held(BYTES), held(usize::MAX));
    assert!((BYTES / 4..BYTES).contains(&(bounded - bare)), "{bare} and {bounded} bytes");
    assert!(unbounded - bare > BYTES);
}

#[test]
fn the_plots_follow_the_timeline() {
    let mut page = Page::new("classic");
    page.seek(200);
    page.look();
    let whole = page.samples.clone();
    assert_eq!((whole.len(), &whole[200][1]), (201, &json!(page.world().polarization())));
    for step in [50, 200, 0, 120] {
        page.seek(step);
        page.look();
        assert_eq!(page.samples, whole[..=step as usize]);
    }

    // The page sees no frame between the old future and the new one.
    page.seek(60);
    page.ask(json!({ "type": "startle", "at": [640, 360], "radius": 1000 }));
    page.seek(150);
    page.look();
    assert_eq!((page.samples.len(), &page.samples[..=60]), (151, &whole[..=60]));
    assert_ne!(page.samples[61], whole[61]);
}

#[test]
fn a_hosts_own_stepper_takes_every_step_and_its_error_ends_a_seek() {
    let mut page = Page::new("classic");
    page.player.step_with(|world| {
        if world.steps_taken() == 5 {
            return Err(volery::Error::new("", "the device was lost"));
        }
        world.step();
        Ok(())
    });
    page.attempt(json!({ "type": "seek", "step": 40 })).ok();
    assert_eq!(page.step(), 5);
    assert!(page.answers.iter().any(|answer| answer.to_string().contains("the device was lost")));
}
