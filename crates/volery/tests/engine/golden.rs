//! Runs give the same bits on every machine, and from one version to the next.

use std::fmt::Write;

use volery::{Scene, Workload, World};

use crate::physics::lab_scene;
use crate::repeatability::{busy_scene, meddle, playful_scene};
use crate::support::{ALL_EDGES, world_from};

/// A change here changes users' results, so it belongs in the changelog.
const GOLDEN: &[(&str, u64)] = &[
    ("defaults", 0x6575_148a_858f_2cec),
    ("tiny", 0xafdd_15b0_1502_2aa2),
    ("workload 2D", 0xc675_6fa1_6f8a_0584),
    ("busy 2D Wrap", 0x2725_8ca2_b75f_df55),
    ("busy 2D Bounce", 0x0f18_4a7f_c34c_9b93),
    ("busy 2D Steer", 0x2af8_2036_0408_04ff),
    ("busy 2D Open", 0xfe87_efef_324b_a94e),
    ("edited 2D", 0x7b94_3ff3_5251_ea6b),
    ("playful 2D", 0x1113_d705_d654_fce5),
    ("lab 2D", 0x6715_fcac_840a_c4bd),
    ("workload 3D", 0x9466_8d04_5a43_e393),
    ("busy 3D Wrap", 0x8798_2718_1d51_315c),
    ("busy 3D Bounce", 0x9591_a66a_1a8b_01b7),
    ("busy 3D Steer", 0xfd22_2691_012d_03e3),
    ("busy 3D Open", 0x5bf8_3108_8b45_83e7),
    ("edited 3D", 0x9d26_5156_9f96_dfc9),
    ("playful 3D", 0x57b8_fd2a_3beb_0d2d),
    ("lab 3D", 0xdd1c_b534_ff9b_8a5a),
];

fn runs() -> Vec<(String, World)> {
    let start = |scene: Scene| World::new(&scene).unwrap();
    let tiny = "world.size = [30, 70]\ngroups.birds.count = 20";
    let mut runs = vec![("defaults".into(), world_from("[groups.birds]")), ("tiny".into(), world_from(tiny))];
    for dimensions in [2, 3] {
        let workload = Workload { agents: 5000, dimensions, ..Workload::default() };
        runs.push((format!("workload {dimensions}D"), start(workload.scene())));
        for edges in ALL_EDGES {
            runs.push((format!("busy {dimensions}D {edges:?}"), start(busy_scene(dimensions, edges, 300))));
        }
        let mut edited = start(busy_scene(dimensions, ALL_EDGES[0], 300));
        edited.advance(10);
        meddle(&mut edited);
        runs.push((format!("edited {dimensions}D"), edited));
        runs.push((format!("playful {dimensions}D"), start(playful_scene(dimensions, ALL_EDGES[2]))));
        runs.push((format!("lab {dimensions}D"), start(lab_scene(dimensions, 100))));
    }
    runs
}

#[test]
fn hashes_are_the_recorded_ones() {
    let (mut table, mut found) = (String::new(), Vec::new());
    let mut runs = runs();
    for (name, world) in &mut runs {
        world.advance(60);
        let hash = world.hash();
        let [a, b, c, d] = [48, 32, 16, 0].map(|shift| (hash >> shift) as u16);
        writeln!(table, "    ({name:?}, 0x{a:04x}_{b:04x}_{c:04x}_{d:04x}),").unwrap();
        found.push((name.as_str(), hash));
    }
    assert!(
        found == GOLDEN,
        "Results have changed. If that is meant, the new table is:\n\nconst GOLDEN: &[(&str, u64)] = &[\n{table}];\n"
    );
}
