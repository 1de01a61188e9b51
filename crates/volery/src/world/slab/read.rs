//! The whole world's hash, measures, frames and snapshots, from the slabs' parts.

use std::io::{self, Write};

use super::Slab;
use super::trade::{core, pack, unpack};
use crate::measure::order::{self, MeanOver};
use crate::measure::{Measure, neighbors};
use crate::snapshot::{Tag, Writer};
use crate::space::columns;
use crate::space::grid::Grid;
use crate::world::keep::flier;
use crate::world::read::hash_of;
use crate::{Error, Frame, Result};

/// A frame goes to rank 0 in pieces of so many ids, and a snapshot in pieces of so many agents a rank.
const PIECE: usize = 1 << 16;
/// So many ranks at a time send their pieces of a snapshot.
const SENDERS: usize = 16;

impl Slab {
    /// The measures that can be put together from slabs. The others join or compare agents at any distance.
    pub const MEASURES: [Measure; 4] =
        [Measure::Polarization, Measure::MeanSpeed, Measure::MeanNeighbors, Measure::Milling];

    /// The whole world's [`World::hash`](crate::World::hash).
    ///
    /// # Errors
    /// If another rank has given up.
    pub fn hash(&self) -> Result<u64> {
        let own = self.own().map(|(group, at)| self.world.grids[group].agents.get(at));
        self.world.company.reduce(hash_of(own), u64::wrapping_add)
    }

    /// A measure of the whole world, unless it has too few agents for it. It is that of one process but for the
    /// rounding of its sums.
    ///
    /// # Errors
    /// If it is not among [`Slab::MEASURES`], or another rank has given up.
    pub fn measure(&self, measure: Measure) -> Result<Option<f64>> {
        let (world, halo) = (&self.world, self.halo());
        let [held, halo]: [Vec<&Grid>; 2] = [&world.grids, &halo].map(|grids| grids.iter().collect());
        // To take the halo's sums off those of all is far less work than to pick out the slab's own agents.
        let pooled = |mean: MeanOver| {
            let [held, halo] =
                [&held, &halo].map(|grids| mean(grids).map(|it| it * order::count(grids) as f64));
            let sums = world.company.reduce([0, 1, 2].map(|axis| held[axis] - halo[axis]), |sums, more| {
                [0, 1, 2].map(|axis| sums[axis] + more[axis])
            });
            sums.map(|sums| sums.map(|sum| sum / self.len as f64))
        };
        let value = match measure {
            Measure::Polarization | Measure::MeanSpeed if self.len < 1 => return Ok(None),
            Measure::Milling if self.len < 2 => return Ok(None),
            Measure::Polarization => {
                order::length(pooled(&|grids| order::mean(grids, |grid| &grid.heading))?).min(1.0)
            }
            Measure::MeanSpeed => pooled(&|grids| [order::mean_speed(grids); 3])?[0].max(0.0),
            Measure::Milling => order::milling_by(&pooled, world.stage.arena.period(), world.set)?,
            Measure::MeanNeighbors => {
                let pairs =
                    world.company.reduce(neighbors::count(world, &self.range()), u64::wrapping_add)?;
                pairs as f64 / self.len.max(1) as f64
            }
            _ => return Err(Error::new("", format!("`{measure}` cannot be measured across ranks"))),
        };
        Ok(Some(value))
    }

    /// On rank 0, shows `take` the whole world's frame as one or more pieces of bounded size, with ascending ids.
    ///
    /// # Errors
    /// Those of `take`, or if another rank has given up.
    pub fn read(&self, mut take: impl FnMut(&Frame) -> io::Result<()>) -> io::Result<()> {
        let world = &self.world;
        let mut pieces = vec![Vec::new(); (world.next_id as usize).div_ceil(PIECE).max(1)];
        for (group, at) in self.own() {
            let agents = &world.grids[group].agents;
            pack(&mut pieces[agents.id[at] as usize / PIECE], (group, agents), at);
        }
        let dimensions = world.scene.dimensions();
        let mut frame = Frame { step: world.steps, time: world.time(), dimensions, ..Frame::default() };
        let mut rows = Vec::new();
        for (nth, piece) in pieces.into_iter().enumerate() {
            let letters = world.company.gather(piece).map_err(io::Error::other)?;
            if world.company.rank() > 0 {
                continue;
            }
            rows.resize(PIECE.min(world.next_id as usize), None);
            for letter in letters {
                unpack(&letter, &world.grids, |group, state| {
                    rows.get_mut(state.id as usize % PIECE)
                        .into_iter()
                        .for_each(|row| *row = Some((group, state)));
                })
                .map_err(io::Error::other)?;
            }
            for (group, state) in rows.drain(..).flatten() {
                frame.ids.push(state.id);
                frame.groups.push(group);
                for axis in 0..dimensions {
                    frame.positions.push(world.stage.anchor[axis] + f64::from(state.position[axis]));
                    frame.velocities.push(state.velocity[axis].into());
                }
            }
            if !frame.ids.is_empty() || (nth == 0 && self.len == 0) {
                take(&frame)?;
            }
            frame.ids.clear();
            frame.groups.clear();
            frame.positions.clear();
            frame.velocities.clear();
        }
        Ok(())
    }

    /// Writes a snapshot of the whole world to the `writer` of rank 0. [`World::restore`](crate::World::restore)
    /// reads it, and so does [`Slab::restore`] on any number of ranks. The others' writers get no agents.
    ///
    /// # Errors
    /// Those of the writer, or if another rank has given up.
    pub fn save(&self, writer: impl Write) -> io::Result<()> {
        let (company, mut own) = (&self.world.company, self.own());
        let loads = self.loads().map_err(io::Error::other)?;
        self.world.save_with(writer, |file| {
            for (turn, loads) in loads.chunks(SENDERS).enumerate() {
                for _ in 0..loads.iter().map(|load| load.agents.div_ceil(PIECE)).max().unwrap_or(0) {
                    let piece = own.by_ref().take(if company.rank() / SENDERS == turn { PIECE } else { 0 });
                    let letters = company.gather(self.blocks(&piece.collect::<Vec<_>>())?);
                    letters.map_err(io::Error::other)?.iter().try_for_each(|blocks| file.append(blocks))?;
                }
            }
            Ok(())
        })
    }

    /// Some of [`Slab::own`] as blocks of a snapshot.
    fn blocks(&self, piece: &[(usize, usize)]) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for same in piece.chunk_by(|a, b| a.0 == b.0) {
            let (group, agents) = (same[0].0 as u32, &self.world.grids[same[0].0].agents);
            let states = same.iter().map(|&(_, at)| agents.get(at));
            Writer::new(&mut bytes).rows((Tag::FLOCK, &[group]), states, flier(agents))?;
        }
        Ok(bytes)
    }

    /// The group and the place of each agent in the slab itself.
    pub(super) fn own(&self) -> impl Iterator<Item = (usize, usize)> {
        self.world.grids.iter().enumerate().flat_map(|(group, grid)| {
            let (slab, places) = (self.range(), &grid.agents.position[self.world.last_axis()]);
            (0..grid.agents.len()).filter(move |&at| slab.contains(&places[at])).map(move |at| (group, at))
        })
    }

    /// A copy of each group's halo, with headings but no index.
    pub(super) fn halo(&self) -> Vec<Grid> {
        let (slab, axis) = (self.range(), self.world.last_axis());
        let copy = |grid: &Grid| {
            let (core, agents) = (core(grid, axis, &slab), &grid.agents);
            let ends = (0..core.start).chain(core.end..agents.len());
            let places: Vec<usize> = ends.filter(|&at| !slab.contains(&agents.position[axis][at])).collect();
            let mut halo = Grid::new(agents.dimensions, grid.spacing);
            halo.agents.extend(places.iter().map(|&at| agents.get(at)));
            columns::resize(&mut halo.heading, agents.dimensions, places.len());
            for (to, from) in halo.heading.iter_mut().zip(&grid.heading) {
                to.iter_mut().zip(&places).for_each(|(to, &at)| *to = from[at]);
            }
            halo
        };
        self.world.grids.iter().map(copy).collect()
    }
}
