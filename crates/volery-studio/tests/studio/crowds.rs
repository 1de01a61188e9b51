//! Walkers in the studio: their pace, frames, tools, end and limits.

use serde_json::{Value, json};
use volery::Scene;
use volery_studio::Limits;

use crate::page::{Page, hash_of_run};

/// Two walkers that pass each other in a hall, away from the origin.
const HALL: &str = "
    world = { size = [20, 10], origin = [100, 200], walkable = [[100, 200], [120, 210]] }
    groups.east = { model = 'walker', agents = [[102, 205]], goal = [118, 205], speed = 1 }
    groups.west = { model = 'walker', agents = [[118, 203]], goal = [102, 203], speed = 1.5, radius = 0.4 }";

fn hall() -> Page {
    Page::with(&Scene::from_toml(HALL).unwrap(), Limits::NATIVE)
}

fn finished_hall() -> Page {
    let mut page = hall();
    page.ask(json!({ "type": "play" }));
    page.watch(25.0, 10.0);
    page
}

fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

#[test]
fn a_crowd_plays_in_real_time() {
    let mut page = hall();
    page.ask(json!({ "type": "play" }));
    page.watch(3.0, 60.0);
    assert!((page.world().time() - 3.0).abs() < 0.06, "{}", page.world().time());
}

#[test]
fn a_frame_has_each_walkers_place_radius_and_heading_even_at_rest() {
    let mut page = hall();
    assert_eq!(page.look()["counts"], json!([1, 1]));
    let instances = page.frame.1.as_chunks::<16>().0.iter().map(|bytes| {
        let [x, y, radius] = [0, 1, 2].map(|word| f32::from_le_bytes(bytes.as_chunks().0[word]));
        (x, y, radius, bytes[12] as i8)
    });
    assert_eq!(instances.collect::<Vec<_>>(), [(2.0, 5.0, 0.25, 127), (18.0, 3.0, 0.4, -127)]);
    assert_eq!(page.state["floor"]["plan"][0][2], json!([20.0, 10.0]));
    assert_eq!(page.state["floor"]["walls"].as_array().unwrap().len(), 4);
}

#[test]
fn a_finished_crowd_pauses_and_no_seek_goes_beyond_it() {
    let mut page = finished_hall();
    let (end, frame) = (page.step(), page.look());
    assert_eq!((&page.state["playing"], &frame["finished"]), (&json!(false), &json!(true)));
    assert_eq!(page.samples.last().unwrap()[1], 2.0);
    page.seek(10);
    assert_eq!(page.look()["finished"], false);
    page.seek(end + 500);
    assert_eq!((page.step(), &page.look()["end"]), (end, &json!(end)));
}

#[test]
fn a_finished_crowd_goes_on_when_it_is_played_restarted_replaced_or_joined() {
    for command in [
        json!({ "type": "play" }),
        json!({ "type": "restart" }),
        json!({ "type": "load", "builtin": "standard" }),
        json!({ "type": "walker", "group": "east", "at": [3, 3] }),
    ] {
        let mut page = finished_hall();
        page.ask(command.clone());
        let before = page.step();
        page.watch(1.0, 10.0);
        assert!(page.state["playing"] == true && page.step() > before + 10, "{command}");
    }
}

#[test]
fn a_drawn_wall_bends_the_route_until_it_is_erased() {
    let mut page = hall();
    page.ask(json!({ "type": "select", "at": [2.3, 5], "within": 0.1 }));
    let wall = page.ask(json!({ "type": "wall", "from": [10, 0], "to": [10, 8] }));
    page.seek(20);
    let route = page.look()["inspection"]["route"].clone();
    assert!(numbers(&route[0])[1] > 8.0, "{route}");
    page.ask(json!({ "type": "remove", "id": wall["id"] }));
    page.seek(40);
    assert_eq!(page.look()["inspection"]["route"], json!([[18.0, 5.0]]));
}

#[test]
fn a_goal_is_for_one_walker_or_for_its_group() {
    let mut page = hall();
    page.ask(json!({ "type": "walker", "group": "east", "at": [4, 8] }));
    page.ask(json!({ "type": "walker", "group": "west", "at": [6, 8], "goal": [6, 1] }));
    page.ask(json!({ "type": "goal", "group": "east", "at": [15, 9] }));
    page.ask(json!({ "type": "goal", "id": 0, "at": [1, 1] }));
    let goals = [0, 1, 2, 3].map(|id| page.world().inspect_walker(id).unwrap().walker.goal.unwrap());
    assert_eq!(goals, [[101.0, 201.0], [102.0, 203.0], [115.0, 209.0], [106.0, 201.0]]);
}

#[test]
fn an_edited_crowd_rewinds_saves_and_shares_exactly() {
    let mut page = hall();
    for command in [
        json!({ "type": "wall", "from": [10, 2], "to": [11, 7] }),
        json!({ "type": "walker", "group": "west", "at": [15, 8], "goal": [2, 8] }),
        json!({ "type": "goal", "id": 0, "at": [18, 1] }),
        json!({ "type": "set", "path": "groups.*.speed", "value": 0.8 }),
        json!({ "type": "clear" }),
    ] {
        page.ask(command);
        page.seek(page.step() + 25);
    }
    let (step, hash) = (page.step(), page.hash());
    page.seek(30);
    page.seek(step);
    assert_eq!((page.hash(), hash_of_run(&page.saved(), step)), (hash, hash));
    let mut other = Page::new("standard");
    other.ask(json!({ "type": "load", "link": page.ask(json!({ "type": "share" }))["link"] }));
    other.seek(step);
    assert_eq!(other.hash(), hash);
}

#[test]
fn a_restart_keeps_the_walls_and_the_scenes_own_walkers() {
    let mut page = hall();
    let start = page.world().frame().positions;
    page.ask(json!({ "type": "wall", "from": [10, 2], "to": [11, 7] }));
    page.ask(json!({ "type": "walker", "group": "east", "at": [4, 8] }));
    page.ask(json!({ "type": "restart" }));
    assert_eq!((page.world().frame().positions, page.world().obstacles().count()), (start, 1));
}

#[test]
fn the_main_sliders_move_all_groups_in_proportion_and_none_is_for_flocks() {
    let mut page = hall();
    page.set("groups.*.speed", 2);
    assert_eq!([0, 1].map(|group| page.world().scene().groups[group].model.speeds()[1]), [2.0, 3.0]);
    let controls = page.state["controls"].as_array().unwrap();
    let path = |control: &Value| control["path"].as_str().unwrap().to_owned();
    assert!(controls.iter().all(|control| (control["main"] == true) == path(control).contains('*')));
    assert!(!controls.iter().any(|control| path(control).contains("avoid")));
    assert!(controls.iter().any(|control| path(control) == "groups.west.on_arrival"));
}

#[test]
fn every_control_takes_both_ends_of_its_range_unless_bodies_are_in_the_way() {
    for name in ["corridor", "families"] {
        let mut page = Page::new(name);
        for control in page.state["controls"].as_array().unwrap().clone() {
            let path = control["path"].as_str().unwrap();
            assert!(control["meaning"].as_str().unwrap().ends_with('.'), "{control}");
            let choices = control["choices"].as_array().into_iter().flatten().map(|choice| &choice["value"]);
            for value in choices.chain(["max", "min"].iter().filter_map(|end| control.get(end))) {
                let outcome = page.attempt(json!({ "type": "set", "path": path, "value": value }));
                let needs_room =
                    ["count", "radius", "spread", "edges"].iter().any(|word| path.contains(word));
                assert!(outcome.is_ok() || needs_room, "{name}: {path} = {value}: {outcome:?}");
                page.seek(page.step() + 2);
                page.ask(json!({ "type": "load", "builtin": name }));
            }
        }
    }
}

#[test]
fn a_tool_that_cannot_work_says_why_and_changes_nothing() {
    let mut page = hall();
    for (command, words) in [
        (json!({ "type": "predator", "at": [5, 5] }), "for flocks"),
        (json!({ "type": "wall", "from": [5, 5], "to": [5, 5] }), "two different ends"),
        (json!({ "type": "wall", "from": [10, -1], "to": [10, 11] }), "no way"),
        (json!({ "type": "walker", "group": "north", "at": [5, 5] }), "north"),
        (json!({ "type": "goal", "at": [5, 5] }), "`id` or `group`"),
    ] {
        let message = page.attempt(command).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
    assert!(page.saved().edits.is_empty());
    let wall = json!({ "type": "wall", "from": [5, 5], "to": [50, 5] });
    assert!(Page::new("standard").attempt(wall).unwrap_err().contains("for walkers"));
}

#[test]
fn a_floor_whose_routes_would_take_too_long_is_refused() {
    let pillar = |at| format!("[[obstacles]]\nshape = 'circle'\ncenter = [{}, 0]\nradius = 0.5\n", 3 * at);
    let pillars: String = (0..400).map(pillar).collect();
    let text = format!("groups.all = {{ model = 'walker', radius = 0.3, radius_spread = 0.28 }}\n{pillars}");
    let mut page = Page::with(&Scene::builtin("sparse").unwrap(), Limits::WASM);
    assert!(page.attempt(json!({ "type": "load", "text": text })).unwrap_err().contains("routes"));
}

#[test]
fn the_limits_count_a_plans_corners_and_a_sources_walkers() {
    let corner = |at: u32| f64::sin_cos(f64::from(at % 2_001) * std::f64::consts::TAU / 2_001.0);
    let ring: Vec<_> = (0..=2_001).map(corner).map(|(y, x)| format!("{} {}", 50.0 * x, 50.0 * y)).collect();
    let round = format!(
        "world.walkable = 'POLYGON (({}))'\ngroups.all = {{ model = 'walker', count = 1 }}",
        ring.join(", ")
    );
    let source = |keys| format!("[groups.all]\nmodel = 'walker'\ndirection = [1, 0]\nsource = {{ {keys} }}");
    let mut page = Page::with(&Scene::builtin("sparse").unwrap(), Limits { agents: 60, ..Limits::WASM });
    for (text, words) in [(round, "2001 obstacles and corners"), (source("total = 61"), "61 agents")] {
        let message = page.attempt(json!({ "type": "load", "text": text })).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
    page.ask(json!({ "type": "load", "text": source("rate = 20") }));
    page.seek(1_000);
    assert_eq!(page.world().len(), 61);
    assert!(page.answers[0]["value"]["message"].as_str().unwrap().contains("sources"));
}

#[test]
fn a_wider_door_empties_the_hall_sooner_and_its_line_goes_on_counting() {
    let mut page = Page::new("evacuation");

    let empty = |page: &mut Page| {
        page.ask(json!({ "type": "restart" }));
        page.seek(3000);
        let lines = page.world().crowd_measures().unwrap().lines;
        assert_eq!(lines.values().map(|line| line.crossings).sum::<i64>(), 200);
        page.world().time()
    };
    let before = empty(&mut page);
    // The east door's upper jamb and the west door's lower one.
    page.ask(json!({ "type": "plan", "side": [0, 8], "by": [0, 1] }));
    page.ask(json!({ "type": "plan", "side": [0, 18], "by": [0, -1] }));
    assert_eq!(page.world().scene().measure.lines["east"], [[20.15, 2.4], [20.15, 4.6]]);
    assert!(empty(&mut page) < 0.95 * before);
}

#[test]
fn a_side_of_the_plan_that_is_not_there_or_would_cross_another_stays() {
    let mut page = Page::new("evacuation");
    let before = page.saved();
    assert!(
        page.attempt(json!({ "type": "plan", "side": [9, 0], "by": [1, 0] }))
            .unwrap_err()
            .contains("no such")
    );
    assert!(
        page.attempt(json!({ "type": "plan", "side": [0, 8], "by": [0, -2] }))
            .unwrap_err()
            .contains("past a corner")
    );
    assert_eq!(page.saved(), before);
}
