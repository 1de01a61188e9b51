//! Baked animations, as far as they can be checked without a reader of glTF. `bakes.test.js` has the rest.

use std::fs;

use crate::Folder;

#[test]
fn a_bake_states_its_own_length_and_repeats_exactly() {
    let folder = Folder::new();
    folder.run("run scene.toml --out one.glb --threads 1");
    folder.run("run scene.toml --out two.GLB --threads 2");
    let [one, two] = ["one.glb", "two.GLB"].map(|name| fs::read(folder.path(name)).unwrap());
    assert_eq!(one[..12], [*b"glTF", 2_u32.to_le_bytes(), (one.len() as u32).to_le_bytes()].concat());
    assert!(one == two);
}

#[test]
fn a_bake_too_large_for_the_format_is_refused_with_what_would_fit() {
    let folder = Folder::new();
    folder.write("old.glb", "as it was");
    // 21 agents with 28 bytes a key have room for 7.3 million keys.
    folder.refuse(
        "run scene.toml --steps 30000000 --out old.glb",
        &["old.glb", "16.4 GiB", "--every 5", "--steps"],
    );
    folder.refuse("run corridor --steps 9000000000 --out old.glb", &["4 GiB"]);
    assert_eq!(folder.read("old.glb"), "as it was");
    assert_eq!(folder.names(), ["old.glb", "scene.toml"]);
}
