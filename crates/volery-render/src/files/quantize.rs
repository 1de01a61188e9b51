//! One palette for a whole GIF. As it never changes and nothing is dithered, nothing flickers.

use volery::Scene;

use crate::{Palette, Rgb, Scenery, figure, floor, guides, light, mix, objects};

/// How many strengths of each colour are candidates for the palette.
const FADES: u8 = 24;
/// Colours that agree in this many high bits of each channel share an entry.
const BITS: usize = 6;
/// So many pixels in a row are looked up as one if they are alike.
const RUN: usize = 32;
/// Marks a colour that has not been looked up yet. No entry has this index.
const UNKNOWN: u8 = u8::MAX;

pub(super) struct Quantizer {
    /// At most 255 colours, the background first.
    pub colors: Vec<Rgb>,
    entries: Vec<u8>,
}

impl Quantizer {
    /// Every pixel is some ink, thinned by an edge, a trail's age, shade or haze, so the colours are known in
    /// advance. Taking the candidate furthest from all those taken spreads the error evenly over them.
    pub fn new(scene: &Scene, palette: &Palette) -> Self {
        let (theme, Scenery { background, surround, solid, outline }) = (palette.theme, palette.scenery);
        let mut colors = vec![background, surround, solid, outline];
        colors.extend(palette.fixed().take(64));
        let exact = colors.len();

        // Where agents of all headings overlap, they mix to grey.
        let greys = palette.scale().iter().zip(palette.scale().iter().skip(palette.scale().len() / 2));
        let greys = greys.step_by(32).map(|(&one, &opposite)| mix(one, opposite, 0.5));
        let inks = palette
            .fixed()
            .chain(palette.scale().iter().copied())
            .chain(greys)
            .chain([outline, theme.predator()])
            .chain(guides::guides(scene, palette).pop().map(|guide| guide.color));
        let fades =
            |under, ink| (1..=FADES).map(move |fade| mix(under, ink, f32::from(fade) / f32::from(FADES)));
        // The scenery has large smooth areas, where steps between colours would show as bands.
        colors.extend(fades(solid, outline));
        colors.extend(fades(background, solid).skip(6).step_by(6));
        let mut blends: Vec<Rgb> = inks.flat_map(|ink| fades(background, ink)).collect();
        if !scene.objects.is_empty() || scene.groups.values().any(|group| objects::has_meshes(scene, group)) {
            let mut inks: Vec<Rgb> =
                scene.objects.iter().map(|object| palette.scenery_color(object)).collect();
            inks.sort_unstable();
            inks.dedup();
            inks.truncate(32);
            inks.extend(palette.fixed().take(32));
            if (0..scene.groups.len()).any(|group| palette.shading(group).is_some()) {
                inks.extend(palette.scale().iter().step_by(8));
            }
            let lit = |ink| (0..8_u8).map(move |step| light::shade(ink, 1.0, f32::from(step) / 4.0 - 0.75));
            blends.extend(
                inks.into_iter().flat_map(lit).flat_map(|ink| fades(background, ink).skip(11).step_by(3)),
            );
            colors.extend(fades(theme.floor(), theme.shadow()).step_by(3).chain([theme.floor()]));
        }
        if scene.is_crowd() {
            let mut markings = floor::markings(scene, palette);
            markings.dedup_by_key(|marking| (marking.color, marking.fill));
            markings.truncate(16);
            colors.extend(markings.iter().map(|marking| mix(background, marking.color, marking.fill)));
            blends.extend(markings.iter().flat_map(|marking| fades(background, marking.color)));
            for part in figure::parts(scene.view.figure, theme) {
                let shells = palette.fixed().take(64).chain(palette.scale().iter().copied().step_by(8));
                blends.extend(shells.chain([background]).flat_map(|shell| fades(shell, part.tint)));
            }
            blends.sort_unstable();
            blends.dedup();
        }
        let mut candidates: Vec<(Rgb, i32)> = blends
            .into_iter()
            .map(|color| (color, distance(color, colors[nearest(&colors, color)])))
            .collect();
        while colors.len() < UNKNOWN.into()
            && let Some(&(furthest, 1..)) = candidates.iter().max_by_key(|(_, distance)| *distance)
        {
            colors.push(furthest);
            for (color, to_nearest) in &mut candidates {
                *to_nearest = distance(*color, furthest).min(*to_nearest);
            }
        }

        let mut entries = vec![UNKNOWN; 1 << (3 * BITS)];
        for (index, &color) in colors[..exact].iter().enumerate().rev() {
            entries[cell(color)] = index as u8;
        }
        Self { colors, entries }
    }

    /// For each of the `pixels`, the index of the colour that stands for it.
    pub fn indices(&mut self, pixels: &[Rgb]) -> Vec<u8> {
        let mut indices = vec![0; pixels.len()];
        for (run, indices) in pixels.chunks(RUN).zip(indices.chunks_mut(RUN)) {
            // Much of a picture is of one colour, and a comparison is far quicker than a look-up.
            if run[1..] == run[..run.len() - 1] {
                indices.fill(self.index(run[0]));
            } else {
                indices.iter_mut().zip(run).for_each(|(index, &color)| *index = self.index(color));
            }
        }
        indices
    }

    #[inline]
    fn index(&mut self, color: Rgb) -> u8 {
        let entry = &mut self.entries[cell(color)];
        if *entry == UNKNOWN {
            *entry = nearest(&self.colors, color) as u8;
        }
        *entry
    }
}

#[inline]
fn cell(color: Rgb) -> usize {
    color.into_iter().fold(0, |cell, channel| cell << BITS | usize::from(channel) >> (8 - BITS))
}

fn nearest(colors: &[Rgb], color: Rgb) -> usize {
    (0..colors.len()).min_by_key(|&index| distance(colors[index], color)).unwrap_or(0)
}

/// The squared difference, weighted roughly as the eye weighs the channels.
fn distance(one: Rgb, other: Rgb) -> i32 {
    let apart = |channel: usize| (i32::from(one[channel]) - i32::from(other[channel])).pow(2);
    3 * apart(0) + 4 * apart(1) + 2 * apart(2)
}
