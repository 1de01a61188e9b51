//! Prints the JSON Schema of a scene. `scripts/build-site` builds it into the static site's player.

#![allow(clippy::print_stdout)]

fn main() {
    println!("{}", volery::Scene::schema());
}
