//! The settings of TypeScript and Prettier, which can make a compiler write anywhere and a formatter run code.

use walkdir::WalkDir;

use super::{File, folders_up, within};
use crate::trace::{Text, Tracer};
use crate::wildcard::any_matches;
use crate::{Act, Extent, Zone, paths};

/// How many of the project's files are looked through for Prettier's settings.
const MAX_ENTRIES: usize = 5000;
const PRETTIER_FILES: &str = "package.json package.yaml .prettierrc* prettier.config.*";

/// Follows the given projects, or else the nearest one, with those that they extend and refer to.
pub(crate) fn typescript(tracer: &mut Tracer, projects: &[Text]) {
    let mut pending = projects.to_vec();
    if pending.is_empty() {
        pending.extend(File::nearest(tracer, "tsconfig.json").map(|file| file.folder));
    }
    let mut seen = Vec::new();
    while let Some(path) = pending.pop().filter(|_| tracer.step()) {
        let path = tracer.absolute(&path);
        let spellings = [path.child("tsconfig.json"), path.with(format!("{}.json", path.chars)), path.clone()];
        if !seen.contains(&path) {
            seen.push(path);
            let file = spellings.iter().find_map(|path| File::at(tracer, path));
            pending.extend(file.iter().flat_map(|file| typescript_project(tracer, file)));
        }
    }
}

/// The file is JSON with comments, in which a stray quote may stand. So every stretch between quotes is looked at.
fn typescript_project(tracer: &mut Tracer, file: &File) -> Vec<Text> {
    if file.text.contains('\\') {
        tracer.unknown(&file.name);
    }
    let pieces: Vec<&str> = file.text.split('"').collect();
    let mut others = Vec::new();
    for (index, key) in pieces.iter().enumerate() {
        let is_list = pieces.get(index + 1).is_some_and(|between| between.contains('['));
        let values = pieces.iter().skip(index + 2).take(if is_list { 16 } else { 1 }).step_by(2);
        match *key {
            "extends" | "path" => others.extend(
                values.filter(|it| it.starts_with(['.', '/']) || *key == "path").map(|it| within(&file.folder, it)),
            ),
            // Without a folder for output, it writes beside each source file.
            "include" | "files" => values.for_each(|value| super::keep_output(tracer, &within(&file.folder, value))),
            "outDir" | "outFile" | "declarationDir" | "tsBuildInfoFile" | "generateTrace" => {
                for path in values.map(|value| within(&file.folder, value)) {
                    if tracer
                        .locate(&path, Extent::Itself)
                        .iter()
                        .any(|at| !matches!(at.zone, Zone::Workspace | Zone::Temp))
                    {
                        tracer.touch(Act::Edit, &path, Extent::Itself);
                    }
                }
            }
            _ => {}
        }
    }
    others
}

/// Prettier takes each file's settings from the nearest folder that has some, so all folders are looked through.
pub(crate) fn prettier(tracer: &mut Tracer) {
    let folders = folders_up(tracer);
    let workspace = paths::to_text(tracer.place.workspace);
    let top = folders.iter().find(|folder| ***folder == *workspace).or(folders.first()).filter(|top| top.is_known());
    let below = top.into_iter().flat_map(|top| {
        WalkDir::new(&**top)
            .into_iter()
            .filter_entry(|entry| !["node_modules", ".git"].iter().any(|name| entry.file_name() == *name))
    });
    let above =
        folders.iter().filter(|folder| folder.is_known()).flat_map(|folder| WalkDir::new(&**folder).max_depth(1));
    for (count, entry) in below.chain(above).flatten().enumerate() {
        if count >= MAX_ENTRIES || entry.depth() > 0 && entry.path_is_symlink() && entry.path().is_dir() {
            return tracer.record(Act::Lint, "prettier");
        }
        let is_settings = any_matches(PRETTIER_FILES, &entry.file_name().to_string_lossy());
        let file = is_settings.then(|| File::at(tracer, &paths::to_text(entry.path()).into())).flatten();
        if let Some(file) = file.filter(|file| names_code(tracer, file)) {
            tracer.record(Act::Lint, &file.name);
        }
    }
    // The action itself may write one first.
    if tracer.has_written() {
        tracer.record(Act::Lint, "prettier");
    }
}

/// Settings are code if they are a module, name one, or load plugins.
fn names_code(tracer: &mut Tracer, file: &File) -> bool {
    let settings = match file.name.as_str() {
        "package.json" | "package.yaml" => {
            file.data(tracer).get("prettier").map_or_else(|| "{}".to_owned(), ToString::to_string)
        }
        name if any_matches("*js *ts", name) => return true,
        _ => file.text.chars.clone(),
    };
    let is_table = settings.trim().is_empty() || settings.contains(['{', '=']) || settings.contains(": ");
    !is_table || settings.starts_with(['"', '\'']) || settings.contains("plugins") || settings.contains('\\')
}
