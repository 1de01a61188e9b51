//! Extra forces that the host gives each agent.

use std::sync::Arc;

use super::World;
use super::roll::Roll;
use crate::scene::padded;
use crate::space::Point;
use crate::{Error, Result};

/// An acceleration for each of some ids.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pushes(Option<Arc<(Arc<Roll>, Vec<Point>)>>);

impl Pushes {
    /// The ids must ascend.
    pub fn new(rows: Vec<(u32, Point)>) -> Self {
        let (ids, forces): (Vec<u32>, Vec<Point>) = rows.into_iter().unzip();
        Self((!ids.is_empty()).then(|| Arc::new((Roll::of(&[&ids]).into(), forces))))
    }

    pub fn is_some(&self) -> bool {
        self.0.is_some()
    }

    /// That of the agent with an id; zero if it has none.
    #[inline]
    pub fn of(&self, id: u32) -> Point {
        self.0.as_deref().and_then(|(roll, forces)| forces.get(roll.find(id)?).copied()).unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, Point)> {
        self.0.as_deref().into_iter().flat_map(|(roll, forces)| roll.ids().zip(forces.iter().copied()))
    }
}

impl World {
    /// Gives each agent an acceleration on top of its model's, in the order of their ids, until it is given
    /// another or [none](World::clear_forces). It counts as steering does, so speed limits still hold. Agents
    /// that are added later have none.
    ///
    /// # Errors
    /// If there is not one vector for each agent, a number is out of range, or the agents are walkers.
    pub fn set_forces(&mut self, forces: &[f64]) -> Result<()> {
        if self.crowd.is_some() {
            return Err(Error::new("forces", "do not move walkers, who choose their own steps")
                .with_help("give them goals, or drive them"));
        }
        let forces = self.vectors("forces", forces)?.map(|force| padded(force).map(|part| part as f32));
        self.pushes = Pushes(Some(Arc::new((self.roll(), forces.collect()))));
        Ok(())
    }

    /// Takes away the [extra forces](World::set_forces).
    pub fn clear_forces(&mut self) {
        self.pushes = Pushes::default();
    }
}
