//! A simulation whose agents go by their ids. JavaScript has maps for handles of its own.

use std::borrow::Cow;

use serde_json::{Value, json};
use volery::embed::{Event, Layout, Plane, Simulation, UNBOUND};
use volery::pose::Poise;
use volery::scene::Setting;
use volery::{Result, World};

use crate::call::Call;
use crate::open::admit;

/// The handle of a new agent, until its id is known. No id is so large.
const NEWCOMER: u64 = UNBOUND - 1;

pub struct Session {
    pub simulation: Simulation,
}

impl From<World> for Session {
    fn from(world: World) -> Self {
        Self { simulation: world.into() }
    }
}

impl Session {
    /// The world without those who were removed, whom it would otherwise keep until its next step.
    pub fn world(&self) -> Cow<'_, World> {
        let mut world = Cow::Borrowed(self.simulation.world());
        if world.len() > self.simulation.len() {
            let mut kept = Vec::new();
            self.simulation.for_each(|agent| kept.push(agent.id));
            let gone = world.frame().ids.into_iter().filter(|id| kept.binary_search(id).is_err());
            world.to_mut().remove_agents(gone);
        }
        world
    }

    pub fn call(&mut self, call: Call) -> Result<Value> {
        let simulation = &mut self.simulation;
        match call {
            Call::Advance { seconds } => return Ok(simulation.advance(seconds)?.into()),
            Call::Info => return Ok(self.info()),
            Call::Count { group } => return Ok(simulation.count(group.as_deref())?.into()),
            Call::Hash => return Ok(format!("{:016x}", self.world().hash()).into()),
            Call::Measures => return Ok(json!(self.world().measures())),
            Call::Scene => return Ok(json!(simulation.world().scene())),
            Call::Events => return Ok(std::iter::from_fn(|| simulation.poll()).map(event).collect()),
            Call::Startle { point, radius } => return Ok(simulation.startle(point, radius)?.into()),
            Call::Spawn { group, position, velocity } => {
                let id = simulation.spawn(NEWCOMER, &group, position, velocity)?;
                return Ok(handle(simulation, id)?.into());
            }
            // As on the command line, a crowd's run ends when all have left.
            Call::Step { steps } => (0..steps)
                .try_for_each(|_| if simulation.world().is_finished() { Ok(()) } else { simulation.step() }),
            Call::Set { settings } => set(simulation, &Vec::from(settings)),
            Call::Pace { steps_per_second } => simulation.set_steps_per_second(steps_per_second),
            Call::Layout { origin, scale, on_ground } => simulation.set_layout(Layout {
                origin,
                scale,
                plane: if on_ground { Plane::Xz } else { Plane::Xy },
            }),
            Call::Poise { lag, bank } => {
                let usual = Poise::default();
                simulation
                    .set_poise(Poise { lag: lag.unwrap_or(usual.lag), bank: bank.unwrap_or(usual.bank) });
                Ok(())
            }
            Call::Remove { id } => handle(simulation, id).and_then(|it| simulation.remove(it)),
            Call::Drive { id, position, velocity } => {
                handle(simulation, id).and_then(|it| simulation.drive(it, position, velocity))
            }
            Call::Release { id } => handle(simulation, id).and_then(|it| simulation.release(it)).map(drop),
            Call::Send { id, goal } => handle(simulation, id).and_then(|it| simulation.send(it, goal)),
            Call::Scale { id, scale } => {
                handle(simulation, id).and_then(|it| simulation.set_scale(it, scale))
            }
            Call::Target { group, point } => simulation.move_target(&group, point),
            Call::Volume { group, center } => simulation.move_volume(&group, center),
        }
        .map(|()| Value::Null)
    }

    fn info(&self) -> Value {
        let world = self.simulation.world();
        json!({
            "steps": world.steps_taken(),
            "time": world.time(),
            "stepsPerSecond": self.simulation.steps_per_second(),
            "dimensions": world.scene().dimensions(),
            "groups": world.scene().groups.keys().cloned().collect::<Value>(),
            "finished": world.is_finished(),
        })
    }
}

fn set(simulation: &mut Simulation, settings: &[Setting]) -> Result<()> {
    // A trial costs as much as the edit itself, and only these can add many agents at once.
    let may_add =
        |it: &Setting| it.path.ends_with("count") || it.value.as_ref().is_some_and(Value::is_object);
    if settings.iter().any(may_add) {
        let mut scene = simulation.world().scene().clone();
        scene.apply(settings).map_or(Ok(()), |()| admit(&scene))?;
    }
    simulation.apply(settings)
}

/// Gives an agent its id as its handle.
fn handle(simulation: &mut Simulation, id: u32) -> Result<u64> {
    simulation.bind(id.into(), id).map(|()| id.into())
}

fn event(Event { kind, id, group, step, .. }: Event) -> Value {
    json!({ "kind": format!("{kind:?}").to_lowercase(), "id": id, "group": group, "step": step })
}
