//! Turns `programs/*.toml` into a sorted table with one JSON text a program, so that a call parses only what it runs.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=programs");
    let mut files = fs::read_dir("programs")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();

    let mut specs = Vec::new();
    let mut names = BTreeMap::new();
    for file in files {
        let family: toml::Table =
            fs::read_to_string(&file)?.parse().map_err(|error| format!("{}: {error}", file.display()))?;
        for (name, spec) in family.into_iter().filter(|(name, _)| name != "examples") {
            let aliases = spec.get("aliases").and_then(toml::Value::as_str).unwrap_or_default();
            for name in aliases.split_whitespace().chain([name.as_str()]) {
                if names.insert(name.to_owned(), specs.len()).is_some() {
                    return Err(format!("{}: {name} is described twice", file.display()).into());
                }
            }
            specs.push(serde_json::to_string(&spec)?);
        }
    }

    let (patterns, names): (Vec<_>, Vec<_>) = names.into_iter().partition(|(name, _)| name.contains(['*', '?']));
    let mut code = String::new();
    writeln!(code, "const COUNT: usize = {};", specs.len())?;
    writeln!(code, "static SOURCES: [&str; COUNT] = {specs:?};")?;
    writeln!(code, "static NAMES: &[(&str, usize)] = &{names:?};")?;
    writeln!(code, "static PATTERNS: &[(&str, usize)] = &{patterns:?};")?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("programs.rs"), code)?)
}
