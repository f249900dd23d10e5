//! The front end for `write`, `edit` and `str_replace_editor`.

use serde_json::Value;

use crate::trace::{Text, Tracer};
use crate::{Act, Extent, paths};

pub(crate) fn is_file_tool(tool: &str) -> bool {
    matches!(tool, "write" | "edit" | "str_replace_editor")
}

/// `None` if this is no file tool, or its arguments make no sense.
pub(crate) fn trace(tracer: &mut Tracer, tool: &str, arguments: &Value) -> Option<()> {
    let (act, key) = match (tool, arguments["command"].as_str()) {
        ("write", _) => (Act::Write, "file_path"),
        ("edit", _) => (Act::Edit, "file_path"),
        ("str_replace_editor", Some("view")) => (Act::Read, "path"),
        ("str_replace_editor", Some("create")) => (Act::Write, "path"),
        ("str_replace_editor", Some("str_replace" | "insert")) => (Act::Edit, "path"),
        _ => return None,
    };
    let path = arguments[key].as_str().filter(|path| !path.trim().is_empty() && !path.contains('\0'))?;
    // Node removes `..` before it follows links, and the system after. Both readings are judged.
    let mut readings = vec![tracer.absolute(&path.into()), path.into()];
    // The tools take `~` for a folder of that name, but the agent means the home folder.
    if let Some(rest) = path.strip_prefix("~/") {
        readings.push(Text::from(paths::to_text(&tracer.place.machine.home)).child(rest));
    }
    for reading in readings {
        tracer.touch(act, &reading, Extent::Itself);
    }
    Some(())
}
