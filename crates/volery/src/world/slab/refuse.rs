//! What a slab cannot run, since a halo of no fixed width would do.

use crate::scene::{Edit, Model, Scene};
use crate::{Error, Result};

/// Checks a scene as it is now, and as each of the `edits` from the one at `next` on will leave it.
pub(super) fn check(scene: &Scene, edits: &[Edit], next: usize) -> Result<()> {
    check_groups(scene)?;
    let mut later = Scene { edits: Vec::new(), ..scene.clone() };
    for (at, edit) in edits.iter().enumerate().skip(next).filter(|(_, edit)| !edit.set.is_empty()) {
        later.follow(edit).and_then(|()| check_groups(&later)).map_err(|e| e.under(format!("edits.{at}")))?;
    }
    Ok(())
}

fn check_groups(scene: &Scene) -> Result<()> {
    for (name, group) in &scene.groups {
        let refuse = |key: &str, why: &str, help: &str| {
            let error =
                Error::new(format!("groups.{name}.{key}"), format!("{why} cannot be split across ranks"));
            Err(error.with_help(help))
        };
        let searches = [
            ("chase", "a chase", group.chase.is_some()),
            ("pursue", "a pursuit", group.pursue.is_some()),
            ("follow", "following a leader", group.follow.is_some()),
            ("model", "a predator's hunt", matches!(group.model, Model::Predator(_))),
        ];
        if group.model.walker().is_some() {
            return refuse("model", "walkers", "run a crowd in one process, or share out a sweep of it");
        }
        if group.model.nearest() > 0 {
            let help = "set `nearest = 0` to heed a radius, or run it in one process";
            return refuse("nearest", "heeding the nearest at any distance", help);
        }
        if let Some((key, what, _)) = searches.into_iter().find(|&(.., is_used)| is_used) {
            return refuse(key, &format!("{what} at any distance"), "leave it out, or run it in one process");
        }
    }
    Ok(())
}
