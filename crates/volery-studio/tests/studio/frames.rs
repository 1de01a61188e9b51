//! What frames and previews show.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use volery::scene::{BUILTINS, ColorBy};
use volery::{Scene, World};
use volery_render::{Palette, Theme};
use volery_studio::Limits;

use crate::page::Page;

/// An instance as the GPU would see it.
struct Drawn {
    position: Vec<f64>,
    heading: [f64; 3],
    color: [u8; 3],
}

/// The instances of a group, each with the id of its agent.
fn drawn(page: &Page, group: usize) -> Vec<(u32, Drawn)> {
    let (header, instances) = &page.frame;
    let whole = |value: &Value| value.as_u64().unwrap() as usize;
    let first = (0..group).map(|earlier| whole(&header["counts"][earlier])).sum();
    let instances = instances.chunks_exact(whole(&header["stride"])).skip(first).map(|instance| {
        let (&[x, y, z, shade], position) = instance.as_chunks().0.split_last().unwrap();
        let ramp = &page.state["groups"][group]["ramp"];
        Drawn {
            position: position.iter().map(|&bytes| f32::from_le_bytes(bytes).into()).collect(),
            heading: [x, y, z].map(|byte| f64::from(byte as i8) / 127.0),
            color: [0, 1, 2].map(|channel| whole(&ramp[3 * usize::from(shade) + channel]) as u8),
        }
    });
    page.world().arrays(group).ids.iter().copied().zip(instances).collect()
}

#[test]
fn instances_show_the_agents_as_pictures_do() {
    for (name, color_by) in
        [("predator", ColorBy::Speed), ("aviary", ColorBy::Heading), ("obstacles", ColorBy::Group)]
    {
        let mut scene = Scene::builtin(name).unwrap();
        let corner = &[500_000.0, 5_600_000.0, -70.0][..scene.dimensions()];
        (scene.view.color_by, scene.world.origin) = (color_by, Some(corner.into()));
        let mut page = Page::with(&scene, Limits::NATIVE);
        page.ask(json!({ "type": "theme", "value": "light" }));
        page.ask(json!({ "type": "play" }));
        page.watch(0.5, 50.0);
        let early = page.look()["step"].as_f64().unwrap() - page.frame.0["moment"].as_f64().unwrap();
        let (frame, palette) = (page.world().frame(), Palette::new(&scene, Theme::Light));

        let all: Vec<_> = (0..scene.groups.len()).flat_map(|group| drawn(&page, group)).collect();
        assert_eq!(all.len(), scene.population());
        for (id, instance) in all {
            let agent = frame.agent(id).unwrap();
            let speed = agent.velocity.iter().map(|part| part * part).sum::<f64>().sqrt();
            for axis in 0..scene.dimensions() {
                let expected = agent.position[axis] - corner[axis] - early * agent.velocity[axis];
                assert!((instance.position[axis] - expected).abs() < 1e-3);
                assert!((instance.heading[axis] - agent.velocity[axis] / speed).abs() < 0.005);
            }
            let expected = palette.color(agent.group, agent.velocity);
            assert!((0..3).all(|channel| instance.color[channel].abs_diff(expected[channel]) <= 4));
        }
    }
}

#[test]
fn each_sub_flock_has_one_colour() {
    let mut page = Page::new("classic");
    page.ask(json!({ "type": "view", "colorBy": "flock" }));
    page.seek(150);
    page.look();
    let colors = drawn(&page, 0).into_iter().map(|(_, instance)| instance.color);
    let agents: Vec<_> = page.world().flocks().remove(0).into_iter().zip(colors).collect();
    assert!(agents.iter().all(|a| agents.iter().all(|b| a.0 != b.0 || a.1 == b.1)));
    assert!(agents.iter().any(|agent| agent.1 != agents[0].1));
}

#[test]
fn open_edges_give_the_bounds_of_the_agents() {
    let mut page = Page::new("classic");
    page.set("world.edges", "open");
    page.seek(300);
    let (bounds, frame) = (page.look()["bounds"].take(), page.world().frame());
    for axis in 0..2 {
        let along = || frame.agents().map(|agent| agent.position[axis]);
        assert_eq!(bounds[0][axis].as_f64(), along().reduce(f64::min));
        assert_eq!(bounds[1][axis].as_f64(), along().reduce(f64::max));
    }
}

#[test]
fn every_inspected_force_has_a_colour() {
    let mut page = Page::new("murmurations");
    page.ask(json!({ "type": "predator", "at": [100, 100] }));
    let mut names = BTreeSet::from(["seen", "felt", "route", "choices"]);
    let others = BUILTINS
        .iter()
        .map(|builtin| Scene::builtin(builtin.name).unwrap())
        .filter(|it| it.population() < 1000);
    for world in others.map(|scene| World::new(&scene).unwrap()).chain([page.world().clone()]) {
        let inspections = (0..world.len() as u32).filter_map(|id| world.inspect(id));
        names.extend(inspections.flat_map(|agent| agent.forces).map(|force| force.name));
    }
    let colors = page.state["colors"]["forces"].as_object().unwrap();
    assert_eq!(names.into_iter().find(|&name| !colors.contains_key(name)), None);
}

/// The batches of the last frame, each with the position and the radius of its bodies.
fn bodies(page: &Page) -> Vec<(Value, Vec<[f64; 4]>)> {
    let (header, bytes) = &page.frame;
    let mut bodies =
        bytes[page.world().len() * header["stride"].as_u64().unwrap() as usize..].chunks_exact(32);
    let numbers = |body: &[u8]| std::array::from_fn(|at| f32::from_le_bytes(body.as_chunks().0[at]).into());
    let batches = header["batches"].as_array().unwrap().iter().map(|batch| {
        (
            batch.clone(),
            bodies.by_ref().take(batch["count"].as_u64().unwrap() as usize).map(numbers).collect(),
        )
    });
    let batches = batches.collect();
    assert_eq!(bodies.len(), 0);
    batches
}

#[test]
fn between_steps_a_swarms_objects_lie_between_their_positions() {
    let mut page = Page::new("swarm");
    page.ask(json!({ "type": "play" }));
    page.watch(0.51, 47.0);
    let step = page.look()["step"].as_u64().unwrap();
    let early = step as f64 - page.frame.0["moment"].as_f64().unwrap();
    assert!(early > 0.05, "the frame is all but at a step");
    let mut world = World::new(&Scene::builtin("swarm").unwrap()).unwrap();
    world.advance(step - 1);
    let (before, now, corner) = (world.frame(), page.world().frame(), world.scene().world.corner());

    let [(spheres, boids), (cube, predators)] = &bodies(&page)[..] else { panic!("two batches are due") };
    assert_eq!([&spheres["mesh"], &cube["mesh"]], [0, 1]);
    assert_eq!((boids.len(), predators[0][3] as f32), (30, 0.8));
    for ((id, instance), body) in drawn(&page, 0).into_iter().zip(boids) {
        for axis in 0..3 {
            let [from, to] =
                [&before, &now].map(|frame| frame.agent(id).unwrap().position[axis] - corner[axis]);
            let expected = to + (from - to) * early;
            assert!(
                (body[axis] - expected).abs() < 1e-4 && (instance.position[axis] - expected).abs() < 1e-4
            );
        }
    }
}

#[test]
fn a_great_flock_has_no_bodies_but_its_objects_and_the_scenery() {
    let text = "world.size = [3000, 3000, 3000]\ngroups.birds = { count = 12000, members = ['first'] }\n\
        objects = [{ name = 'first', position = [1, 2, 3] }, { name = 'rock', position = [4, 5, 6], scale = 7 }]";
    let mut page = Page::with(&Scene::from_toml(text).unwrap(), Limits::NATIVE);
    page.look();
    let shown: Vec<_> =
        bodies(&page).into_iter().map(|(batch, all)| (batch["group"].as_u64(), all)).collect();
    assert_eq!(shown, [(None, vec![[4.0, 5.0, 6.0, 7.0]]), (Some(0), vec![[1.0, 2.0, 3.0, 0.5]])]);
}

#[test]
fn every_built_in_scene_has_a_preview() {
    let mut page = Page::new("classic");
    for builtin in BUILTINS {
        let preview = page.ask(json!({ "type": "preview", "name": builtin.name }));
        assert_eq!(preview["agents"][0].as_array().unwrap().len(), 8, "{}", builtin.name);
    }
}
