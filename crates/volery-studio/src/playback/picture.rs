//! A recording's state and frames, in the form that the page takes those of a run.

use glam::{DVec3, Vec3};
use serde_json::{Value, json};
use volery::scene::Group;
use volery::{Arrays, Result, Strips};
use volery_render::instances::{self, Placement};
use volery_render::{Shading, guides};

use super::reel::{Row, bounds};
use super::{Recording, Showing};
use crate::geometry::Aim;
use crate::show::{self, Fixtures};

impl Recording {
    /// From the reel's coordinates to the page's.
    fn shift(&self) -> DVec3 {
        self.reel.anchor - DVec3::from(self.staging.scene.world.corner())
    }

    fn numbers(&self, vector: DVec3) -> Vec<f64> {
        vector.to_array()[..self.reel.dimensions].into()
    }

    fn on_page(&self, position: Vec3) -> Vec<f64> {
        self.numbers(position.as_dvec3() + self.shift())
    }

    /// The agent of a frame that is nearest to a point of the page, or to the ray from it, and `within` reach.
    pub(super) fn pick(
        &self,
        frame: usize,
        at: &[f64],
        way: Option<&[f64]>,
        within: f64,
    ) -> Result<Option<u32>> {
        let mut aim = Aim::new(&self.staging.scene.world, at, way, within)?;
        for row in &self.reel.stills[frame].rows {
            let radius = radius(&self.staging.scene.groups[self.staging.group(row.group)]);
            aim.offer(row.id, (self.reel.anchor + row.position.as_dvec3()).to_array(), radius);
        }
        Ok(aim.nearest)
    }
}

impl Showing {
    pub(super) fn state(&self) -> Value {
        let staging = &self.recording.staging;
        let scene = &staging.scene;
        let fixtures = Fixtures {
            agents: scene.population(),
            strips: Strips { height: scene.world.size[1], offset: 0.0 },
            walls: staging.walls.clone(),
            obstacles: show::placed((0..).zip(&scene.obstacles), &scene.world),
        };
        let own = json!({
            "recording": true,
            "name": self.recording.name,
            "notes": staging.notes,
            "playing": self.pace.playing,
            "speed": self.pace.speed(),
            "selected": self.selected,
            "measure": self.curves.measure.map(volery::measure::Measure::name),
            "controls": [],
            "home": null,
            "editor": null,
            "search": "",
        });
        let mut state = self.look.state_of(scene, &fixtures);
        own.as_object().into_iter().flatten().for_each(|(key, value)| state[key] = value.clone());
        state
    }

    /// The frame for a `moment` between the present one and that before it.
    pub(super) fn frame(&mut self, moment: f64) -> Vec<u8> {
        let Recording { reel, staging, .. } = &self.recording;
        let (scene, still) = (&staging.scene, &reel.stills[self.at]);
        let mut groups = vec![Vec::new(); scene.groups.len()];
        for row in reel.between(self.at, (self.at as f64 - moment) as f32) {
            groups[staging.group(row.group)].push(row);
        }
        let inspection = self.selected.and_then(|id| self.inspect(&groups, id));
        let bounds = if guides::roams(scene) && !still.rows.is_empty() {
            bounds(&still.rows).map(|corner| self.recording.on_page(corner))
        } else {
            [vec![0.0; reel.dimensions], scene.world.size.clone()]
        };
        let stride =
            if scene.is_crowd() { instances::WALKER_STRIDE } else { instances::stride(reel.dimensions) };
        let present = self.curves.present(&self.recording, self.at, !self.pace.playing);
        let header = json!({
            "step": self.at,
            "number": still.number,
            "moment": moment,
            "time": still.time,
            "first": 0,
            "end": reel.stills.len() - 1,
            "seeking": false,
            "target": self.at,
            "edits": [],
            "stepsPerSecond": self.pace.steps_per_second(),
            "hash": null,
            "finished": false,
            "entered": reel.ends.len(),
            "meanSpeed": present[2].as_f64().unwrap_or(0.0),
            "present": present,
            "samples": self.curves.take_new(),
            "bounds": bounds,
            "inspection": inspection,
            "focus": null,
            "counts": groups.iter().map(Vec::len).collect::<Value>(),
            "stride": stride,
            "batches": [],
        });
        let mut bytes = show::start_frame(&header, stride * still.rows.len());
        for (group, rows) in scene.groups.values().zip(&groups) {
            let (shift, shading) = (self.recording.shift(), self.look.shading(group));
            if scene.is_crowd() {
                bytes.extend(rows.iter().flat_map(|row| walker(row, radius(group), shift, shading)));
            } else {
                append_flock(&mut bytes, rows, reel.dimensions, shift, shading);
            }
        }
        bytes
    }

    /// A recorded agent has no rules to show, but the view follows it.
    fn inspect(&self, groups: &[Vec<Row>], id: u32) -> Option<Value> {
        groups.iter().enumerate().find_map(|(group, rows)| {
            let row = &rows[rows.binary_search_by_key(&id, |row| row.id).ok()?];
            Some(json!({
                "id": id,
                "group": group,
                "position": self.recording.on_page(row.position),
                "velocity": self.recording.numbers(travel(row).as_dvec3()),
                "field_of_view": 360,
                "ranges": [],
                "forces": [],
                "acceleration": [],
            }))
        })
    }
}

fn radius(group: &Group) -> f64 {
    group.model.walker().map_or(0.0, |walker| walker.radius)
}

/// A velocity along the way that an agent faces. It is never quite zero, which would face nowhere.
fn travel(row: &Row) -> Vec3 {
    row.facing * row.velocity.length().max(1e-12)
}

fn walker(row: &Row, radius: f64, shift: DVec3, shading: Shading) -> [u8; instances::WALKER_STRIDE] {
    let at = (row.position.as_dvec3() + shift).truncate().to_array();
    instances::disc(at, radius, row.facing.truncate().to_array(), travel(row).length(), shading)
}

fn append_flock(bytes: &mut Vec<u8>, rows: &[Row], dimensions: usize, shift: DVec3, shading: Shading) {
    let (mut ids, mut columns) = (Vec::new(), [const { Vec::new() }; 6]);
    for row in rows {
        ids.push(row.id);
        let numbers = [row.position.to_array(), travel(row).to_array()];
        columns.iter_mut().zip(numbers.as_flattened()).for_each(|(column, &number)| column.push(number));
    }
    let [x, y, z, vx, vy, vz] = columns.each_ref().map(Vec::as_slice);
    let agents = Arrays { ids: &ids, position: [x, y, z], velocity: [vx, vy, vz], anchor: [0.0; 3] };
    let placement = Placement { shift: shift.as_vec3().to_array(), early: 0.0, shading };
    instances::append(bytes, &agents, dimensions, placement);
}
