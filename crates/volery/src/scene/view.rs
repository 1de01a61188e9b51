//! How a scene asks to be drawn.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::Error;

/// The look of a scene's pictures.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct View {
    /// What an agent's colour shows, unless its group has a colour of its own. For walkers it is `group` if left out.
    pub color_by: ColorBy,
    /// How long a trail each agent leaves; 0 for none.
    #[schemars(range(max = View::MAX_TRAILS), extend("x-unit" = "steps"))]
    pub trails: u32,
    /// What walkers are drawn as. It is `person` where a group has the parameters `pedestrian`.
    #[serde(skip_serializing_if = "Figure::is_default")]
    #[schemars(extend("default" = "ladybird"))]
    pub figure: Figure,
}

impl View {
    /// The longest trail, in steps.
    pub const MAX_TRAILS: u32 = 1000;
}

/// What an agent's colour shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ColorBy {
    /// Its direction of travel.
    #[default]
    Heading,
    /// Its speed.
    Speed,
    /// Its group.
    Group,
}

/// What walkers are drawn as, from above.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Figure {
    /// A shell with spots, and antennae.
    #[default]
    Ladybird,
    /// A head and shoulders.
    Person,
}

impl Figure {
    #[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
    fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// Red, green and blue in sRGB. Scenes write it as in CSS: `"#e5484d"` or `"tomato"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color(pub [u8; 3]);

impl TryFrom<String> for Color {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        let color = csscolorparser::parse(&text).map_err(|_| {
            Error::new("", format!("{text:?} is not a colour"))
                .with_help("write it as in CSS, such as \"#e5484d\" or \"tomato\"")
        })?;
        let [red, green, blue, _] = color.to_rgba8();
        Ok(Self([red, green, blue]))
    }
}

impl From<Color> for String {
    fn from(Color([red, green, blue]): Color) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

impl JsonSchema for Color {
    fn schema_name() -> Cow<'static, str> {
        "Color".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "format": "color" })
    }
}
