//! Changing a crowd during its run.

use volery::scene::{Edit, NewGoal, Obstacle};
use volery::{Scene, World};

use crate::geometry::distance;
use crate::support::{Walk, scene, walkers};

const HALL: &str =
    "world.walkable = [[0, 0], [20, 10]]\n[groups.a]\ncount = 30\narea = [[0, 0], [8, 10]]\ngoal = [19, 5]";

#[test]
fn a_wall_drawn_across_the_way_moves_those_under_it_and_is_walked_round() {
    let mut walk = Walk::through(&scene(HALL), 3.0);
    walk.world.add_obstacle(Obstacle::Box { center: vec![8.0, 4.0], size: vec![1.0, 8.0] }).unwrap();
    assert_eq!(walk.world.len(), 30);
    walk.go(60.0);
    walk.assert_all_left();
}

#[test]
fn an_edit_that_leaves_no_way_changes_nothing() {
    let mut world = World::new(&scene(HALL)).unwrap();
    world.advance(20);
    let mut untouched = world.clone();
    let wall = Obstacle::Box { center: vec![15.0, 5.0], size: vec![0.2, 12.0] };
    let edit = Edit {
        set: vec!["groups.a.speed=1".parse().unwrap()],
        send: Some(NewGoal { id: 0, goal: [50.0, 5.0] }),
        ..Edit::default()
    };
    let errors = [
        world.add_obstacle(wall).unwrap_err(),
        world.set("groups.a.goal", [50, 5]).unwrap_err(),
        world.add_walker("a", [1.0, 1.0], Some([50.0, 5.0])).unwrap_err(),
        world.perform(&edit).unwrap_err(),
    ];
    assert!(errors.iter().all(|error| error.message.contains("no way")), "{errors:?}");
    world.advance(50);
    untouched.advance(50);
    assert_eq!((world.frame(), world.entered()), (untouched.frame(), 30));
}

#[test]
fn a_group_or_one_walker_can_be_sent_elsewhere() {
    let mut walk = Walk::through(&scene(HALL), 2.0);
    walk.world.set("groups.a.exits", serde_json::json!([[[0, 0], [1, 10]]])).unwrap();
    walk.world.send(7, [15.0, 1.0]).unwrap();
    walk.go(40.0);
    walk.assert_all_left();
    assert!(distance(walk.path(7).last().unwrap(), [15.0, 1.0]) <= 0.5);
    assert!((0..30).filter(|&id| id != 7).all(|id| walk.path(id).last().unwrap()[0] <= 1.0));
}

#[test]
fn walkers_are_added_where_there_is_room_and_removed_by_id_or_count() {
    let mut walk = Walk::through(&scene(HALL), 1.0);
    let ids: Vec<u32> = (0..5).map(|_| walk.world.add_walker("a", [0.0, 5.0], None).unwrap()).collect();
    assert_eq!(ids, [30, 31, 32, 33, 34]);
    assert_eq!(walk.world.remove_agents([0, 1, 99]), 2);
    walk.world.set("groups.a.count", 33).unwrap();
    assert_eq!(walk.world.frame().ids, (2..33).collect::<Vec<_>>());
    walk.world.set("groups.a.count", 40).unwrap();
    let all = walkers(&walk.world);
    assert_eq!(all.len(), 38);
    assert!(
        (0..38).all(|at| all[..at].iter().all(|other| distance(all[at].position, other.position) >= 0.5))
    );
    walk.go(60.0);
    walk.assert_all_left();
}

#[test]
fn a_new_size_and_speed_apply_to_those_who_are_there() {
    let mut walk = Walk::through(&scene(HALL), 1.0);
    walk.world.apply(&["groups.a.radius=0.4".parse().unwrap(), "groups.a.speed=2".parse().unwrap()]).unwrap();
    assert!(walk.world.walkers().all(|walker| (walker.radius - 0.4).abs() < 1e-6 && walker.speed == 2.0));
    walk.go(60.0);
    walk.assert_all_left();
}

#[test]
fn an_edit_of_how_a_crowd_is_drawn_or_measured_leaves_its_run_alone() {
    for name in ["evacuation", "families", "corridor"] {
        let mut world = World::new(&Scene::builtin(name).unwrap()).unwrap();
        let mut edited = world.clone();
        for trails in 0..40 {
            edited.set("view.trails", trails).unwrap();
            edited.set("measure.lines.new", [[3, 0], [3, trails + 1]]).unwrap();
            edited.advance(9);
        }
        world.advance(360);
        assert_eq!(
            (edited.hash(), edited.crowd_measures().unwrap().time_ratio),
            (world.hash(), world.crowd_measures().unwrap().time_ratio),
            "{name}"
        );
    }
}

#[test]
fn a_run_is_not_over_while_an_edit_is_to_come() {
    let text = "edits = [{ step = 200, add = { group = 'a', position = [0, 0], goal = [3, 0] } }]\n[groups.a]\nagents = [[0, 0, 2, 0]]";
    let walk = Walk::through(&scene(text), 30.0);
    walk.assert_all_left();
    assert_eq!(walk.measures().arrived, 2);
}

#[test]
fn those_who_have_stayed_go_once_their_group_is_to_leave() {
    let mut walk =
        Walk::through(&scene("[groups.a]\ncount = 10\ngoal_offset = [2, 0]\non_arrival = 'stay'"), 10.0);
    walk.world.set("groups.a.on_arrival", "leave").unwrap();
    walk.world.step();
    assert!(walk.world.is_empty());
}

#[test]
fn dragging_a_sources_rate_lets_nobody_in_early() {
    let mut world = World::new(&scene("[groups.a]\ngoal = [50, 0]\nsource = { rate = 0.1 }")).unwrap();
    for step in 0..20 {
        world.step();
        world.set("groups.a.source.rate", 0.2 + f64::from(step) / 100.0).unwrap();
    }
    assert_eq!(world.entered(), 1);
}
