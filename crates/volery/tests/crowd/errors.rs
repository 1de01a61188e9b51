//! Scenes that cannot be walked get an error that says where.

use volery::{Scene, World};

use crate::support::{Walk, scene, with_models};

const ROOM: &str =
    "world.walkable = 'POLYGON ((0 0, 10 0, 10 10, 0 10, 0 0), (4 4, 6 4, 6 6, 4 6, 4 4))'\n[groups.a]\n";

#[track_caller]
fn refused(text: &str, key: &str, words: &[&str]) {
    let error = Scene::from_toml(&with_models(text))
        .map_err(Into::into)
        .and_then(|scene| World::new(&scene))
        .err()
        .unwrap();
    assert!(error.key == key && words.iter().all(|word| error.to_string().contains(word)), "{error}");
}

#[test]
fn a_start_inside_a_wall_is_refused_but_one_that_touches_it_is_not() {
    for (start, words) in [("5, 5", "(5, 5)"), ("-3, 2", "(-3, 2)"), ("0.248, 2", "0.248 m")] {
        refused(
            &format!("{ROOM}agents = [[1, 1, 9, 9], [{start}, 9, 9]]"),
            "groups.a.agents.1",
            &["inside a wall", words],
        );
    }
    Walk::through(
        &scene(&format!("{ROOM}agents = [[0.2492, 2, 0.25, 9], [3.75, 5, 9, 5], [0.25, 0.25, 9, 0.25]]")),
        12.0,
    )
    .assert_all_left();
}

#[test]
fn a_destination_out_of_reach_is_refused() {
    refused(
        &format!("{ROOM}agents = [[1, 1, 9, 9], [2, 1, 5, 5]]"),
        "groups.a.agents.1",
        &["(5, 5)", "(2, 1)"],
    );
    refused(&format!("{ROOM}count = 3\ngoal = [20, 5]"), "groups.a.goal", &["(20, 5)"]);
    refused(
        &format!("{ROOM}count = 3\nwaypoints = [[2, 2], [15, 5]]\ngoal = [9, 9]"),
        "groups.a.waypoints.1",
        &["no way"],
    );
    refused(&format!("{ROOM}exits = [[[9.9, 0], [11, 10]]]\nsource = {{}}"), "groups.a.exits", &["no way"]);
    let slit = "world.walkable = [[0, 0], [10, 1]]\nobstacles = [{ shape = 'circle', center = [5, 0.5], radius = 0.05 }]";
    refused(
        &format!("{slit}\n[groups.a]\nagents = [[1, 0.5, 9, 0.5]]"),
        "groups.a.agents.0",
        &["radius 0.25"],
    );
}

#[test]
fn a_broken_polygon_is_refused() {
    for (plan, words) in [
        ("POLYGON ((0 0, 4 4, 4 0, 0 4, 0 0))", "cross at (2, 2)"),
        ("POLYGON ((0 0, 4 0, 4 4, 0 4))", "ends at (0, 4)"),
        ("POLYGON ((0 0, 4 0, 0 0))", "fewer than three"),
        ("POLYGON ((0 0, 2 0, 4 0, 0 0))", "encloses nothing"),
        ("POLYGON ((0 0, 4 0, 4 4, 0 0), (7 7, 8 7, 8 8, 7 7))", "outside its polygon at (7, 7)"),
        ("POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0), (3 1, 5 1, 5 2, 3 1))", "cross at (4, 1"),
        ("POLYGON ((0 0, 4 0, 4 four, 0 0))", "not well-known text"),
        ("LINESTRING (0 0, 4 0)", "POLYGON"),
        ("POLYGON EMPTY", "empty"),
        ("POLYGON ((0 0, 1e300 0, 4 4, 0 0))", "within"),
    ] {
        refused(&format!("world.walkable = '{plan}'\n[groups.a]\ncount = 1"), "world.walkable", &[words]);
    }
    refused(
        "[groups.a]\nexits = [[[0, 0], [1, 1]], [[0, 0], [4, 4], [4, 0], [0, 4]]]",
        "groups.a.exits.1",
        &["(2, 2)"],
    );
    let nested = format!("world.walkable = '{}'\n[groups.a]", "GEOMETRYCOLLECTION (".repeat(100_000));
    refused(&nested, "world.walkable", &["collections"]);
}

#[test]
fn a_plan_may_be_written_as_gis_programs_do() {
    for plan in [
        "polygon((0 0,4 0,4 4,0 4,0 0))",
        "POLYGON Z ((0 0 1, 0 4 1, 4 4 1, 4 4 1, 4 0 1, 0 0 1))",
        "MultiPolygon (((0 0, 4 0, 4 4, 0 4, 0 0)), ((9 9, 12 9, 12 12, 9 9)))",
        "GEOMETRYCOLLECTION (POLYGON ((0 0, 2 0, 4 0, 4 4, 0 4, 0 0)))",
    ] {
        Walk::through(
            &scene(&format!("world.walkable = '{plan}'\n[groups.a]\nagents = [[1, 1, 3, 3]]")),
            5.0,
        )
        .assert_all_left();
    }
}

#[test]
fn keys_that_do_not_go_together_are_refused() {
    for (text, key, word) in [
        ("[groups.a]\ngoal = [1, 1]\ndirection = [1, 0]", "groups.a.direction", "`goal`"),
        ("[groups.a]\nagents = [[1, 1]]", "groups.a.agents.0", "no goal"),
        ("[groups.a]\nagents = [[1, 1, 2]]", "groups.a.agents.0", "3 numbers"),
        ("[groups.a]\nagents = [[1, 1, 2, 2, 0, 1]]", "groups.a.agents.0", "radius"),
        ("[groups.a]\nagents = [[1, 1, 2, 2, 0.2, -1]]", "groups.a.agents.0", "speed"),
        ("[groups.a]\nradius_spread = 0.3", "groups.a.radius_spread", "radius"),
        ("[groups.a]\ncount = 100\narea = [[0, 0], [5, 5]]", "groups.a.count", "grid"),
        ("[groups.a]\ncount = 100000\narea = [[0, 0], [5, 5]]", "groups.a.count", "room"),
        ("[groups.a]\nmothers = 'a'", "groups.a.mothers", "themselves"),
        ("[groups.a]\ncount = 0\n[groups.b]\nmothers = 'a'\ncount = 2", "groups.b.mothers", "no walkers"),
        ("[groups.a]\nhome = {}", "groups.a.home", "flocks"),
        ("[groups.a]\nparameters = 'pedestrain'", "groups.a.parameters", "pedestrian"),
        ("dt = 1\n[groups.a]", "dt", "0.05"),
        ("world.size = [9, 9, 9]\n[groups.a]", "world.size", "2D"),
        ("world = { size = [9, 1], edges = 'wrap' }\n[groups.a]\ncount = 1", "world.size", "at least"),
        (
            "world = { edges = 'wrap', walkable = [[0, 0], [9, 0], [9, 2], [0, 3]] }\n[groups.a]\ncount = 1",
            "world.walkable",
            "(0, 3)",
        ),
        ("groups.birds.count = 1\n[groups.a]", "groups.birds.model", "either"),
        ("world.walkable = [[0, 0], [1, 1]]\ngroups.birds.count = 1", "world.walkable", "only for walkers"),
    ] {
        refused(text, key, &[word]);
    }
}
