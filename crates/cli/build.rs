//! Lists the files of labelled cases, so that `eval` carries them all without naming each.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../../cases");
    let mut files: Vec<PathBuf> =
        fs::read_dir("../../cases")?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "jsonl"));
    files.sort();

    let include =
        |file: &PathBuf| format!(r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), r"/{}"))"#, file.display());
    let list = files.iter().map(include).collect::<Vec<_>>().join(",");
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("cases.rs"), format!("&[{list}]"))
}
