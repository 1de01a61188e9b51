//! Tables that say where each agent starts.

use std::path::Path;

use volery::scene::{MAX_SCALE, Rows, Walker};

use crate::table::{Cursor, Source, Table, metres};

use crate::{Error, Result};

/// The largest agent table: over 20 million rows at full precision.
pub const MAX_TABLE_BYTES: u64 = 2 << 30;

/// The columns of an agent's position and velocity.
pub(crate) fn state_columns(dimensions: usize) -> &'static [&'static str] {
    if dimensions == 3 { &["x", "y", "z", "vx", "vy", "vz"] } else { &["x", "y", "vx", "vy"] }
}

/// Reads a [`Table`] with the columns `x,y,vx,vy`, or in 3D `x,y,z,vx,vy,vz`.
///
/// # Errors
/// If the file cannot be read, has no rows, or lacks a number.
pub fn read_agents(path: &Path, dimensions: usize) -> Result<Rows> {
    let mut table = Table::new(Source::open(path, MAX_TABLE_BYTES)?, state_columns(dimensions), &[])?;
    let columns = table.required().to_vec();
    // Dropping the depth of a 3D table would run, and give a flock that nobody asked for.
    let depth = table.column("z").zip(table.column("vz")).filter(|_| dimensions == 2);
    let mut values = Vec::new();
    while next_row(&mut table, &mut values)? {
        for &column in &columns {
            values.push(bounded(&mut table, column)?);
        }
        for column in depth.into_iter().flat_map(<[usize; 2]>::from) {
            if !table.cell(column).is_empty() && table.number(column)? != 0.0 {
                return Err(table
                    .blame_cell(column, "is not 0, but the world is 2D")
                    .with_help("give `world.size` three numbers, or remove the columns `z` and `vz`"));
            }
        }
    }
    rows(&table, columns.len(), values)
}

/// Reads a [`Table`] with the columns `x,y`, and any of `goal_x,goal_y`, `radius` and `speed`.
///
/// The rows follow [`Walker::COLUMNS`] as far as the last that the table has. An empty cell or a missing
/// column is NaN, for which the group's value stands in. Lengths are metres, unless a heading says `cm` or `mm`.
///
/// # Errors
/// If the file cannot be read, has no rows, lacks a position or gives half a goal.
pub fn read_walkers(path: &Path) -> Result<Rows> {
    let mut table = walker_table(path)?;
    let columns = Walker::COLUMNS.map(|name| table.column(name));
    let [_, _, goal_x, goal_y, ..] = columns;
    if goal_x.is_some() != goal_y.is_some() {
        return Err(table.blame_row(Error::new("the table has only one of `goal_x` and `goal_y`")));
    }
    let width = columns.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    let scales = columns.iter().map(|column| column.map_or(Ok(1.0), |column| scale(&table, column)));
    let scales: Vec<f64> = scales.collect::<Result<_>>()?;
    let mut values = Vec::new();
    while next_row(&mut table, &mut values)? {
        let is_given = |column: &usize| !table.cell(*column).is_empty();
        let has_goal = goal_x.iter().chain(&goal_y).any(is_given);
        let needed = if has_goal { 4 } else { 2 };
        let cells: [_; 6] = std::array::from_fn(|at| columns[at].filter(|c| at < needed || is_given(c)));
        for (cell, scale) in cells[..width].iter().zip(&scales) {
            values.push(cell.map_or(Ok(f64::NAN), |column| bounded(&mut table, column))? * scale);
        }
    }
    rows(&table, width, values)
}

/// What turns a column's numbers into metres, or metres a second.
fn scale(table: &Table, column: usize) -> Result<f64> {
    let Some(unit) = table.header().unit(column) else { return Ok(1.0) };
    metres(unit.strip_suffix("/s").unwrap_or(&unit)).ok_or_else(|| {
        let error = Error::new(format!("the unit {unit:?} is not one for walkers"));
        table.blame_row(error.with_help("give lengths in m, cm or mm, and speeds in one of those a second"))
    })
}

/// Places `error` on the line of a table of walkers that gave the row `index`, if it can be read again.
pub(crate) fn blame_walker(path: &Path, index: usize, error: Error) -> Option<Error> {
    // A pipe would wait for a second writer.
    let mut table = path.is_file().then(|| walker_table(path))?.ok()?;
    (0..=index).all(|_| table.next_row() == Ok(true)).then(|| table.blame_row(error))
}

fn walker_table(path: &Path) -> Result<Table<'static>> {
    let (required, optional) = Walker::COLUMNS.split_at(2);
    Table::new(Source::open(path, MAX_TABLE_BYTES)?, required, optional)
}

pub(crate) fn bounded(table: &mut dyn Cursor, column: usize) -> Result<f64> {
    let value = table.number(column)?;
    if value.abs() > MAX_SCALE {
        return Err(table.blame_cell(column, &format!("is beyond the limit of ±{MAX_SCALE:e}")));
    }
    Ok(value)
}

/// Moves to the next row, if there is one, and makes room for its six values at most.
fn next_row(table: &mut Table, values: &mut Vec<f64>) -> Result<bool> {
    values.try_reserve(6).map_err(|_| table.blame_row(Error::new("there is no memory for more rows")))?;
    table.next_row()
}

fn rows(table: &Table, width: usize, values: Vec<f64>) -> Result<Rows> {
    if values.is_empty() {
        return Err(table.blame_row(Error::new("the table has a header but no rows")));
    }
    Ok(Rows::new(width, values)?)
}
