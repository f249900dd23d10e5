//! What a person meant by a key that does not exist.

use serde_json::Value;

use super::error::{Fault, SettingsError};
use super::{SCHEMA, child_key};

/// No real key is longer, even with its whole path.
const LONGEST_NAME: usize = 48;

/// A key that exists. In `section`, a list's items are written `[]`.
struct Known {
    section: String,
    name: &'static str,
}

/// The error for the key `typed`, found in `section`.
pub(super) fn unknown_key(section: &str, typed: &str) -> SettingsError {
    // `{apiKey:sk-1}` is one key to YAML, so all after the name may be a value.
    let is_in_name = |letter: &char| letter.is_alphabetic() || "._-".contains(*letter);
    let name: String = typed.chars().take_while(is_in_name).take(LONGEST_NAME).collect();
    let is_cut = name.len() < typed.len();

    let here = section.replace(|letter: char| letter.is_ascii_digit(), "");
    let known = keys_under(&SCHEMA, "");
    let closest = known.iter().rev().max_by(|a, b| a.likeness(&here, &name).total_cmp(&b.likeness(&here, &name)));
    let (its_section, its_name) = closest.map_or(("", ""), |key| (key.section.as_str(), key.name));
    let nearest = child_key(if its_section == here { section } else { its_section }, its_name);

    let fault = if its_section == here && its_name == name {
        Fault::Unseparated { name: name.clone() }
    } else if last_part(&name) == its_name {
        Fault::Misplaced { home: nearest }
    } else {
        Fault::Unknown { nearest }
    };
    fault.at(child_key(section, &if is_cut { name + "…" } else { name }))
}

impl Known {
    /// Mostly how alike the names are. Between equals, the key whose section is closer wins.
    fn likeness(&self, section: &str, name: &str) -> f64 {
        let path = child_key(&self.section, self.name);
        let is_sibling = self.section == section && !name.contains('.');
        let nearness = f64::from(is_sibling) + similarity(&child_key(section, name), &path);
        similarity(last_part(name), self.name) + nearness / 20.0
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// From 0 to 1, whatever the case and the separators: `base_url` is `baseURL`.
fn similarity(a: &str, b: &str) -> f64 {
    let [a, b] = [a, b].map(|name| name.replace(['_', '-'], "").to_lowercase());
    f64::midpoint(strsim::normalized_damerau_levenshtein(&a, &b), strsim::sorensen_dice(&a, &b))
}

fn keys_under(schema: &'static Value, section: &str) -> Vec<Known> {
    if let Some(items) = schema.get("items") {
        return keys_under(items, &format!("{section}[]"));
    }
    let mut keys = Vec::new();
    for (name, child) in schema["properties"].as_object().into_iter().flatten() {
        keys.push(Known { section: section.into(), name });
        keys.extend(keys_under(child, &child_key(section, name)));
    }
    keys
}
