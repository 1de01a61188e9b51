//! Snapshots: the whole state of a world as bytes. `docs/snapshots.md` describes the format.

mod blocks;
pub(crate) mod head;
pub(crate) mod tape;

use std::io::{self, Read, Write};

use crate::models::Rule;
use crate::scene::validate;
use crate::world::plan::SharedRule;
use crate::world::slab::Company;
use crate::{Error, Result, Scene, World};
pub(crate) use blocks::{Block, Reader, Tag, Writer, damaged};
use head::Head;

/// A saved world whose scene has been read, and whose agents are still to come.
///
/// [`World::restore`] is all that most programs need. This is for a look at the scene first, and for a world
/// that had a [rule of your own](crate::model).
pub struct Snapshot<R> {
    pub(crate) blocks: Reader<R>,
    pub(crate) head: Head,
    pub(crate) scene: Scene,
    /// The user's own rule, or `None`, for each group.
    pub(crate) rules: Vec<Option<SharedRule>>,
}

impl Snapshot<()> {
    /// The format that this version writes, and the latest that it reads.
    pub const FORMAT: u32 = 1;
    /// The bytes that every snapshot starts with.
    pub const MAGIC: &[u8; 16] = b"volery snapshot\n";
}

impl<R: Read> Snapshot<R> {
    /// Reads all but the agents. It does its own buffering.
    ///
    /// # Errors
    /// If the bytes cannot be read, are no snapshot, are damaged, or have a later format.
    pub fn open(reader: R) -> Result<Self> {
        let mut blocks = Reader::new(reader)?;
        let Block { tag: Tag::HEAD, bytes } = blocks.next()? else { return Err(damaged("it has no head")) };
        let head: Head = serde_json::from_slice(bytes).map_err(damaged)?;
        let scene = Scene { results: Some(head.results), ..Scene::from_toml(&head.scene)? };
        Ok(Self { blocks, rules: vec![None; scene.groups.len()], head, scene })
    }

    /// The parameters as they were, as [`World::scene`] gave them.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// How many steps the world had taken.
    pub fn steps_taken(&self) -> u64 {
        self.head.step
    }

    /// Gives a group back the rule that [`World::set_rule`] gave it, which no file can hold.
    ///
    /// # Errors
    /// If the group had no such rule, or the rule's radius is out of range.
    pub fn with_rule(mut self, group: &str, rule: impl Rule) -> Result<Self> {
        if !self.head.own_rules.iter().any(|name| name == group) {
            return Err(Error::new(format!("groups.{group}"), "had no rule of its own"));
        }
        self.rules[validate::group_index(group, &self.scene)?] = Some(crate::world::plan::admit(rule)?);
        Ok(self)
    }

    /// Reads the agents, and gives the world as it was.
    ///
    /// # Errors
    /// If the rest cannot be read or is damaged, or a rule is still to be [given back](Snapshot::with_rule).
    pub fn restore(self) -> Result<World> {
        self.check_rules()?;
        World::from_snapshot(self, Company::default(), |_| Ok(()))
    }

    pub(crate) fn check_rules(&self) -> Result<()> {
        for name in &self.head.own_rules {
            if self.rules[validate::group_index(name, &self.scene)?].is_none() {
                return Err(Error::new(format!("groups.{name}"), "had a rule that only its program has")
                    .with_help("give it back with `Snapshot::with_rule`"));
            }
        }
        Ok(())
    }
}

impl World {
    /// Writes the whole state, from which [`World::restore`] goes on to the very bits that this world would
    /// reach, on any machine. It does its own buffering.
    ///
    /// ```
    /// use volery::{Scene, World};
    ///
    /// let (mut world, mut bytes) = (World::new(&Scene::builtin("predator")?)?, Vec::new());
    /// world.advance(30);
    /// world.save(&mut bytes)?;
    /// let mut again = World::restore(&bytes[..])?;
    /// world.advance(30);
    /// again.advance(30);
    /// assert_eq!(again.hash(), world.hash());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of the writer.
    pub fn save(&self, writer: impl Write) -> io::Result<()> {
        self.save_with(writer, |blocks| self.write_rows(blocks))
    }

    /// Writes a snapshot round the blocks that `rows` writes.
    pub(crate) fn save_with(
        &self,
        mut writer: impl Write,
        rows: impl FnOnce(&mut Writer) -> io::Result<()>,
    ) -> io::Result<()> {
        let head = self.head().map_err(io::Error::other)?;
        let mut blocks = Writer::new(&mut writer);
        blocks.start(&serde_json::to_vec(&head)?)?;
        rows(&mut blocks)?;
        blocks.finish()
    }

    /// The world that was [saved](World::save) as these bytes.
    ///
    /// # Errors
    /// As for [`Snapshot::open`] and [`Snapshot::restore`].
    pub fn restore(reader: impl Read) -> Result<Self> {
        Snapshot::open(reader)?.restore()
    }
}
