//! What slabs do not run.

use volery::measure::Measure;
use volery::slab::Slab;
use volery::{Scene, World};

use crate::{GONE, on_ranks, scene, slab_after};

#[test]
fn what_reaches_any_distance_is_refused_before_the_first_step() {
    for (text, key) in [
        ("groups.a.nearest = 7", "groups.a.nearest"),
        ("groups.a.model = 'spin'", "groups.a.nearest"),
        ("groups = { a = {}, b.chase.target = 'a' }", "groups.b.chase"),
        ("groups = { a = {}, b.pursue.target = 'a' }", "groups.b.pursue"),
        ("groups = { a = {}, b.follow.leader = 'a' }", "groups.b.follow"),
        ("groups = { a.model = 'swarm', b = { model = 'predator', hunts = 'a' } }", "groups.b.model"),
        ("groups.a = { model = 'walker', count = 3 }", "groups.a.model"),
        ("groups.a = {}\nedits = [{ step = 900, set = ['groups.a.nearest=3'] }]", "edits.0.groups.a.nearest"),
    ] {
        for error in on_ranks(2, |peers| Slab::new(&scene(text), peers).unwrap_err()) {
            assert!(error.key == key && error.message.contains("across ranks"), "{text}: {error}");
        }
    }
}

#[test]
fn a_measure_that_compares_far_agents_is_refused() {
    let found = on_ranks(2, |peers| Slab::new(&scene("[groups.a]"), peers)?.measure(Measure::Flocks));
    assert!(found[0].as_ref().unwrap_err().message.contains("`flocks`"));
}

#[test]
fn the_limit_on_agents_is_for_each_process() {
    let edited = "[groups.a]\n[[edits]]\nstep = 9\nset = ['groups.a.count=1000000000']";
    for billion in ["groups.a.count = 1000000000", edited].map(scene) {
        let error = World::new(&billion).unwrap_err().to_string();
        assert!(error.contains("the limit is 200000000") && error.contains("5 MPI ranks"), "{error}");
        let errors = on_ranks(4, |peers| Slab::new(&billion, peers).unwrap_err());
        assert!(errors[0].message.contains("the limit is 800000000"));
    }
    assert!(on_ranks(5, |peers| slab_after(&scene(edited), 1, peers).is_ok()).iter().all(|&ran| ran));
    assert!(World::new(&scene("[groups.a]")).unwrap().set("groups.a.count", 200_000_001).is_err());
    assert!(Scene::from_toml("groups = { a.count = 4000000000, b.count = 1 }").is_err());
}

#[test]
fn ranks_with_different_scenes_do_not_run() {
    let errors = on_ranks(3, |peers| {
        Slab::new(&Scene { seed: peers.rank() as u64 / 2, ..scene("[groups.a]") }, peers).unwrap_err().message
    });
    assert_eq!(errors, [GONE, GONE, "rank 2 has another scene than rank 0"]);
}

#[test]
fn an_edit_that_fails_on_one_rank_stops_them_all() {
    let scene = scene(
        "groups.a.count = 1
         edits = [
           { step = 3, set = ['obstacles=[{ shape = \"box\", center = [640, 360], size = [9000, 9000] }]'] },
           { step = 3, set = ['groups.a.count=0'] },
         ]",
    );
    let errors = on_ranks(3, |peers| slab_after(&scene, 5, peers).unwrap_err());
    let causes: Vec<_> = errors.iter().filter(|error| error.message != GONE).collect();
    assert!(matches!(causes[..], [cause] if cause.key == "edits.0.obstacles"), "{errors:?}");
}
