//! The `--search` option.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use volery::Search;

/// Reads the name of a search that comes with Volery.
pub fn parser() -> impl TypedValueParser<Value = Search> {
    let named = |name: String| Search::ALL.into_iter().find(|search| search.name() == name);
    PossibleValuesParser::new(Search::ALL.map(|search| search.name()))
        .try_map(move |name| named(name).ok_or("it is not one of the choices"))
}
