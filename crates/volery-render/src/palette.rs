//! Colours: the two themes, and what an agent's colour shows.

use color::{Oklch, OpaqueColor};
use volery::Scene;
use volery::scene::{ColorBy, Group, Object};

use crate::Shading;
use crate::figure::SHELLS;

/// Red, green and blue in sRGB.
pub type Rgb = [u8; 3];

/// How many colours a scale has.
pub const SHADES: usize = 256;

/// The colours of all that stands still.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scenery {
    /// The empty world.
    pub background: Rgb,
    /// What lies beyond the world's edges.
    pub surround: Rgb,
    /// The inside of an obstacle, and what lies outside a floor plan.
    pub solid: Rgb,
    /// Outlines and walls.
    pub outline: Rgb,
}

/// The overall look.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    /// Bright agents on a night sky.
    #[default]
    Dark,
    /// Deep colours on paper.
    Light,
}

impl Theme {
    /// The empty world.
    pub fn background(self) -> Rgb {
        self.pick([13, 17, 28], [250, 248, 243])
    }

    /// What lies beyond the world's edges.
    pub fn surround(self) -> Rgb {
        self.pick([5, 7, 12], [232, 229, 221])
    }

    /// The inside of an obstacle.
    pub fn solid(self) -> Rgb {
        self.pick([35, 43, 62], [221, 218, 211])
    }

    /// The outlines of obstacles and of a 3D world.
    pub fn outline(self) -> Rgb {
        self.pick([84, 98, 130], [150, 148, 146])
    }

    /// The scenery of `scene`. A crowd's floor is never so dark as to hide a ladybird's black head.
    pub fn scenery(self, scene: &Scene) -> Scenery {
        if scene.is_crowd() {
            let solid = self.pick(self.background(), self.solid());
            let background = self.pick([42, 51, 70], self.background());
            Scenery {
                background,
                surround: solid,
                solid,
                outline: self.pick([140, 154, 186], [112, 110, 110]),
            }
        } else {
            let (background, surround) = (self.background(), self.surround());
            Scenery { background, surround, solid: self.solid(), outline: self.outline() }
        }
    }

    /// The floor of a 3D world.
    pub fn floor(self) -> Rgb {
        mix(self.background(), self.solid(), self.pick(0.6, 0.3))
    }

    /// What a shadow on that floor tends to.
    pub fn shadow(self) -> Rgb {
        self.pick(self.surround(), self.outline())
    }

    /// The opacity of a lone shadow, of something that touches the floor.
    pub fn shadow_opacity(self) -> f32 {
        self.pick(0.55, 0.36)
    }

    /// An object that is scenery, and has no colour of its own.
    pub fn prop(self) -> Rgb {
        self.pick([132, 144, 172], [188, 184, 178])
    }

    /// A swarm's box: a yellow that shows on the background.
    pub fn wireframe(self) -> Rgb {
        self.pick([255, 221, 51], [224, 176, 0])
    }

    /// An area where walkers leave.
    pub fn exit(self) -> Rgb {
        self.pick([88, 214, 141], [24, 150, 80])
    }

    /// A predator: a stronger red than any scale has.
    pub fn predator(self) -> Rgb {
        self.pick([255, 59, 59], [220, 20, 30])
    }

    /// The colour of a heading, given in turns. All are equally light, so that no direction stands out.
    pub fn heading(self, turns: f32) -> Rgb {
        let (lightness, chroma) = self.pick((0.77, 0.13), (0.63, 0.15));
        oklch(lightness, chroma, 210.0 + 360.0 * turns)
    }

    /// The colour of a speed, from 0 for the lowest to 1 for the highest, which stands out most.
    pub fn speed(self, share: f32) -> Rgb {
        let [slow, fast] =
            self.pick([[0.56, 0.16, 285.0], [0.92, 0.15, 100.0]], [[0.74, 0.13, 150.0], [0.40, 0.16, 290.0]]);
        let [lightness, chroma, hue] = std::array::from_fn(|at| slow[at] + (fast[at] - slow[at]) * share);
        oklch(lightness, chroma, hue)
    }

    /// The colour of the group at `index`. Neighbours in the list differ most, and red is left to predators.
    pub fn group(self, index: usize) -> Rgb {
        let golden_turn = (0.6 + index as f32 * 0.381_966).fract();
        oklch(self.pick(0.79, 0.56), 0.13, 70.0 + 270.0 * golden_turn)
    }

    /// A colour for each force that can act on an agent, and each thing that a walker heeds, by the name
    /// that an inspection gives it.
    pub fn forces(self) -> impl Iterator<Item = (&'static str, Rgb)> {
        // The three rules lie far apart in hue, and the rarer forces between them.
        const HUES: [(&str, f32, f32); 29] = [
            ("separation", 55.0, 0.15),
            ("alignment", 245.0, 0.13),
            ("cohesion", 150.0, 0.16),
            ("flee", 355.0, 0.15),
            ("chase", 22.0, 0.15),
            ("home", 305.0, 0.14),
            ("avoid", 100.0, 0.14),
            ("noise", 200.0, 0.04),
            ("evade", 335.0, 0.15),
            ("predators", 355.0, 0.15),
            ("pursue", 5.0, 0.15),
            ("hunt", 22.0, 0.15),
            ("center", 305.0, 0.14),
            ("turn", 100.0, 0.14),
            ("seek", 285.0, 0.14),
            ("arrive", 320.0, 0.14),
            ("path", 185.0, 0.12),
            ("follow", 85.0, 0.14),
            ("wander", 125.0, 0.14),
            ("wind", 215.0, 0.09),
            ("repulsion", 55.0, 0.15),
            ("orientation", 245.0, 0.13),
            ("attraction", 150.0, 0.16),
            ("neighbors", 245.0, 0.13),
            ("momentum", 85.0, 0.14),
            ("seen", 225.0, 0.13),
            ("felt", 330.0, 0.14),
            ("route", 150.0, 0.16),
            ("choices", 70.0, 0.15),
        ];
        HUES.into_iter().map(move |(name, hue, chroma)| (name, oklch(self.pick(0.76, 0.56), chroma, hue)))
    }

    pub(crate) fn pick<T>(self, dark: T, light: T) -> T {
        match self {
            Self::Dark => dark,
            Self::Light => light,
        }
    }
}

/// The colours of one scene's agents.
#[derive(Clone, Debug)]
pub struct Palette {
    /// The overall look.
    pub theme: Theme,
    /// The colours of all that stands still.
    pub scenery: Scenery,
    /// Each group's colour when colours show groups.
    badges: Vec<Rgb>,
    scale: Vec<Rgb>,
    groups: Vec<Ink>,
}

#[derive(Clone, Copy, Debug)]
enum Ink {
    Fixed(Rgb),
    Scale(Shading),
}

impl Palette {
    /// Colours by the scene's `view.color_by`, but for groups with their own colour and for predators.
    pub fn new(scene: &Scene, theme: Theme) -> Self {
        let color_by = scene.view.color_by;
        let badges: Vec<Rgb> = (0..scene.groups.len()).map(|group| badge(scene, group, theme)).collect();
        let groups = scene.groups.values().zip(&badges).map(|(group, &badge)| {
            let shading =
                Shading::of(group, color_by).filter(|_| group.color.is_none() && !group.is_predator());
            shading.map_or(Ink::Fixed(badge), Ink::Scale)
        });
        let shares = (0..SHADES).map(|shade| shade as f32 / SHADES as f32);
        let scale = match color_by {
            ColorBy::Heading => shares.map(|turns| theme.heading(turns)).collect(),
            ColorBy::Speed => shares.map(|share| theme.speed(share)).collect(),
            ColorBy::Group => Vec::new(),
        };
        Self { theme, scenery: theme.scenery(scene), scale, groups: groups.collect(), badges }
    }

    /// The colour that stands for `group`, whatever its agents' colours show.
    pub fn badge(&self, group: usize) -> Rgb {
        self.badges[group]
    }

    /// The colour of an object that is no group's member.
    pub fn scenery_color(&self, object: &Object) -> Rgb {
        object.color.map_or(self.theme.prop(), |color| color.0)
    }

    /// The colour of a walker of `group`, which has a heading even at rest.
    pub fn walker(&self, group: usize, heading: [f64; 2], velocity: &[f64]) -> Rgb {
        self.color(group, if self.shading(group) == Some(Shading::Heading) { &heading } else { velocity })
    }

    /// The colour of an agent of `group`. In 3D, where y is up, a heading is that over the ground.
    pub fn color(&self, group: usize, velocity: &[f64]) -> Rgb {
        match self.groups[group] {
            Ink::Fixed(color) => color,
            Ink::Scale(shading) => self.scale[usize::from(shading.of_velocity(velocity))],
        }
    }

    /// How an agent of `group` picks from the [scale](Self::scale), unless the group has just one colour.
    pub fn shading(&self, group: usize) -> Option<Shading> {
        if let Ink::Scale(shading) = self.groups[group] { Some(shading) } else { None }
    }

    /// The colours of the groups that have just one.
    pub fn fixed(&self) -> impl Iterator<Item = Rgb> {
        self.groups.iter().filter_map(|ink| if let Ink::Fixed(color) = ink { Some(*color) } else { None })
    }

    /// The colours that the other groups take, from the first heading or the lowest speed on.
    pub fn scale(&self) -> &[Rgb] {
        &self.scale
    }
}

fn badge(scene: &Scene, index: usize, theme: Theme) -> Rgb {
    let mothers_of = |group: &Group| scene.groups.get_index_of(group.model.walker()?.mothers.as_ref()?);
    let group = &scene.groups[index];
    match (group.color, mothers_of(group)) {
        (Some(color), _) => color.0,
        (None, Some(mothers)) if mothers_of(&scene.groups[mothers]).is_none() => {
            mix(badge(scene, mothers, theme), [255, 226, 200], 0.35)
        }
        _ if group.model.walker().is_some() => {
            let place = scene.groups.values().take(index).filter(|other| mothers_of(other).is_none()).count();
            SHELLS.get(place).copied().unwrap_or_else(|| theme.group(place))
        }
        _ if group.is_predator() => theme.predator(),
        _ => theme.group(index),
    }
}

/// `over` laid on `under` with an `opacity` from 0 to 1.
#[inline]
pub fn mix(under: Rgb, over: Rgb, opacity: f32) -> Rgb {
    let weight = (opacity * 256.0) as i32;
    std::array::from_fn(|channel| {
        let (under, over) = (i32::from(under[channel]), i32::from(over[channel]));
        (under + (((over - under) * weight + 128) >> 8)) as u8
    })
}

fn oklch(lightness: f32, chroma: f32, hue: f32) -> Rgb {
    let color = OpaqueColor::<Oklch>::new([lightness, chroma, hue]).to_rgba8();
    [color.r, color.g, color.b]
}
