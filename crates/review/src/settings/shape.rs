//! Holds a section, as a person typed it, to the schema: known keys, right types, values in range.

use serde_json::{Map, Value};

use super::error::{Fault, SettingsError};
use super::{child_key, nearest};

/// The bound of a count that states none. Sums and products of two such counts cannot overflow.
const LARGEST_COUNT: u64 = 1_000_000_000;

/// The value in the form that serde reads. Recursion follows the schema, so its depth is the schema's.
pub(super) fn conform(value: &Value, schema: &Value, key: &str) -> Result<Value, SettingsError> {
    match (schema["type"].as_str(), value) {
        (Some("object"), Value::Object(entries)) => section(entries, schema, key),
        (Some("array"), Value::Array(items)) => list(items, &schema["items"], key),
        _ => scalar(value, schema).map_err(|fault| fault.at(key)),
    }
}

fn section(entries: &Map<String, Value>, schema: &Value, key: &str) -> Result<Value, SettingsError> {
    let mut conformed = Map::new();
    for (name, value) in entries {
        let known = schema["properties"].get(name).ok_or_else(|| nearest::unknown_key(key, name))?;
        // A key with nothing after it is unset.
        if !value.is_null() {
            conformed.insert(name.clone(), conform(value, known, &child_key(key, name))?);
        }
    }
    Ok(conformed.into())
}

fn list(items: &[Value], schema: &Value, key: &str) -> Result<Value, SettingsError> {
    let item = |(index, item): (usize, &Value)| {
        let key = format!("{key}[{index}]");
        // Skipping a blank item could empty the list, and an empty list means "all".
        let blank = item.is_null() || item.as_str().is_some_and(|text| text.trim().is_empty());
        if blank { Err(Fault::Empty.at(key)) } else { conform(item, schema, &key) }
    };
    items.iter().enumerate().map(item).collect()
}

fn scalar(value: &Value, schema: &Value) -> Result<Value, Fault> {
    match (schema["type"].as_str(), schema["enum"].as_array()) {
        (Some("object"), _) => Err(Fault::NotSection),
        (Some("array"), _) => Err(Fault::NotList),
        (Some("boolean"), _) => switch(value).map(Value::from).ok_or(Fault::NotSwitch),
        (Some("integer"), _) => count(value, schema),
        (_, Some(choices)) => choice(value, choices),
        _ => value.as_str().map(Value::from).ok_or(Fault::NotText),
    }
}

/// dsh reads YAML 1.2, in which `off` and `no` are text. People who type them mean what YAML 1.1 does.
fn switch(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| match value.as_str()?.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    })
}

fn count(value: &Value, schema: &Value) -> Result<Value, Fault> {
    let least = schema["minimum"].as_u64().unwrap_or(0);
    let most = schema["maximum"].as_u64().unwrap_or(LARGEST_COUNT);
    // JavaScript has only floats, and a whole one prints with no fraction.
    let digits = value.as_f64().map(|number| number.to_string());
    let whole = digits.as_deref().or(value.as_str()).and_then(|digits| digits.parse::<u64>().ok());
    whole.filter(|number| (least..=most).contains(number)).map(Value::from).ok_or(Fault::NotInRange { least, most })
}

fn choice(value: &Value, choices: &[Value]) -> Result<Value, Fault> {
    // A tool that reads YAML 1.1 saves `off` back as `false`.
    let typed = if value == false { Some("off") } else { value.as_str() };
    let names = || choices.iter().filter_map(Value::as_str);
    let chosen = names().find(|name| typed.is_some_and(|typed| typed.eq_ignore_ascii_case(name)));
    chosen.map(Value::from).ok_or_else(|| Fault::NotOneOf(names().map(String::from).collect()))
}
