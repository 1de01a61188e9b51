//! The defaults that depend on a scene's models: its time step, its edges, its size and the length of its run.

use serde_json::{Map, Value};

use super::{ColorBy, Edges, MAX_SCALE, Model, OnArrival, Scene, Space, Swarm, Walker};

/// The seconds that a crowd is given to leave.
const TIME_TO_LEAVE: f64 = 3600.0;

impl Scene {
    /// Gives the keys that the scene's `tree` leaves out the defaults that suit its models.
    pub(super) fn suit_models(&mut self, tree: &Value) {
        let lacks = |key: &str| tree.pointer(key).is_none();
        let has_swarm = self.groups.values().any(|group| group.model.swarm().is_some());
        // Those of the physicists' models are their papers'. The last is the distance from one agent to the next.
        let (dt, edges, spacing) = match self.groups.first().map(|(_, group)| &group.model) {
            _ if self.is_crowd() => (Walker::DT, Edges::Open, None),
            _ if has_swarm => (Swarm::DT, Edges::Open, None),
            Some(Model::Vicsek(vicsek)) => (1.0, Edges::Wrap, Some(vicsek.radius / 2.0)),
            Some(Model::Couzin(couzin)) => (0.1, Edges::Open, Some(2.5 * couzin.repulsion)),
            Some(Model::Spin(_)) => (0.1, Edges::Open, Some(1.0)),
            _ => return,
        };
        if lacks("/dt") {
            self.dt = dt;
        }
        if lacks("/world/edges") {
            self.world.edges = edges;
        }
        if lacks("/view/color_by") && self.is_crowd() {
            self.view.color_by = ColorBy::Group;
        }
        if lacks("/steps") && self.all_leave() {
            self.steps = (TIME_TO_LEAVE / self.dt).round().max(1.0) as u64;
        }
        if lacks("/world/size") {
            self.fit_world(spacing, dimensions(tree));
        }
    }

    fn fit_world(&mut self, spacing: Option<f64>, dimensions: usize) {
        if let Some(spacing) = spacing {
            let agents = self.population().max(1) as f64;
            let across = if dimensions == 3 { libm::cbrt(agents) } else { agents.sqrt() };
            let side = across * if spacing > 0.0 { spacing } else { 1.0 };
            self.world.size = vec![side.clamp(1e-9, MAX_SCALE); dimensions];
        } else if self.is_crowd() {
            self.world = self.fitted_world();
        } else {
            let Space { size, origin, .. } = &mut self.world;
            *size = vec![2.0 * Swarm::SIZE; dimensions];
            origin.get_or_insert_with(|| vec![-Swarm::SIZE; dimensions]);
            self.frame_swarms();
        }
    }

    /// Whether it is a crowd in which all are to leave, so that its run ends by itself.
    pub fn all_leave(&self) -> bool {
        let leaves = |walker: &Walker| {
            walker.on_arrival == OnArrival::Leave
                && walker.speed > 0.0
                && walker.direction.is_none()
                && walker.source.as_ref().is_none_or(|source| source.total.is_some())
        };
        self.groups.values().all(|group| group.model.walker().is_some_and(leaves))
    }
}

/// How many dimensions a scene's tree gives the world, or else a swarm's box, or else suit its models.
pub(super) fn dimensions(tree: &Value) -> usize {
    let groups = || tree["groups"].as_object().into_iter().flat_map(Map::values);
    let swarm = groups().find(|group| group["model"] == "swarm").unwrap_or(&Value::Null);
    let is_deep = !swarm.is_null()
        || groups().take(1).any(|group| group["model"] == "couzin" || group["model"] == "spin");
    let given =
        [&tree["world"]["size"], &swarm["size"], &swarm["position"]].into_iter().find_map(Value::as_array);
    given.map_or(2 + usize::from(is_deep), Vec::len)
}
