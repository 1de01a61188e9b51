//! What frames and previews show.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use volery::Scene;
use volery::scene::{BUILTINS, ColorBy};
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
    let world = page.world();
    let forces = (0..world.len() as u32).flat_map(|id| world.inspect(id).unwrap().forces);
    let names: BTreeSet<_> =
        forces.map(|force| force.name).chain(["seen", "felt", "route", "choices"]).collect();
    let colors = page.state["colors"]["forces"].as_object().unwrap();
    assert_eq!(names, colors.keys().map(String::as_str).collect());
}

#[test]
fn every_built_in_scene_has_a_preview() {
    let mut page = Page::new("classic");
    for builtin in BUILTINS {
        let preview = page.ask(json!({ "type": "preview", "name": builtin.name }));
        assert_eq!(preview["agents"][0].as_array().unwrap().len(), 8, "{}", builtin.name);
    }
}
