//! The settings that turn one scene into another. They are recorded and shared, so they should be short.

use serde_json::{Value, json};
use volery::Scene;
use volery::scene::Setting;

/// A list with more changes than this is set as a whole.
const MOST_CHANGES: usize = 32;

/// The settings that make `after` of `before`; none if the two are the same.
pub fn settings(before: &Scene, after: &Scene) -> Vec<Setting> {
    let mut settings = Vec::new();
    let [mut old, mut new] = [before, after].map(Scene::clone);
    // Most changes leave the list of objects as it is, or all but one of them, and it can be long.
    if before.objects.len() == after.objects.len() {
        let pairs =
            || before.objects.iter().zip(&after.objects).enumerate().filter(|(_, (old, new))| old != new);
        if pairs().count() <= 1 {
            (old.objects, new.objects) = (Vec::new(), Vec::new());
            for (at, (old, new)) in pairs() {
                compare(&format!("objects.{at}"), &json!(old), &json!(new), &mut settings);
            }
        }
    }
    compare("", &json!(old), &json!(new), &mut settings);
    settings
}

fn compare(path: &str, old: &Value, new: &Value, settings: &mut Vec<Setting>) {
    let under = |key: &str| match path {
        "" => key.into(),
        "groups" => format!("groups.\"{key}\""),
        _ => format!("{path}.{key}"),
    };
    let first = settings.len();
    match (old, new) {
        // The groups' order gives the ids theirs.
        (Value::Object(old), Value::Object(table)) if path == "groups" && old.keys().ne(table.keys()) => {
            settings.push(Setting::new(path, new.clone()));
        }
        _ if old == new && !path.is_empty() => {}
        (Value::Object(old), Value::Object(new)) => {
            let gone = old.keys().filter(|key| !new.contains_key(*key));
            settings.extend(gone.map(|key| Setting { path: under(key), value: None }));
            for (key, value) in new {
                compare(&under(key), old.get(key).unwrap_or(&Value::Null), value, settings);
            }
        }
        (Value::Array(old), Value::Array(items)) if !items.iter().any(Value::is_number) => {
            let same = old.iter().zip(items).take_while(|(old, new)| old == new).count();
            if old.len() == items.len() + 1 && old[same + 1..] == items[same..] {
                return settings.push(Setting { path: under(&same.to_string()), value: None });
            }
            for (at, item) in items.iter().enumerate().skip(same) {
                compare(&under(&at.to_string()), old.get(at).unwrap_or(&Value::Null), item, settings);
            }
            if old.len() > items.len() || settings.len() - first > MOST_CHANGES {
                settings.truncate(first);
                settings.push(Setting::new(path, new.clone()));
            }
        }
        _ => settings.push(Setting::new(path, new.clone())),
    }
}
