//! The person's side of a command: their language, their machine, their settings, and what they are shown.

use std::fs;
use std::io::{ErrorKind, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use effects::{Language, Machine, say};
use review::Settings;
use review::reviewer::Usage;
use review::{visible, visible_json};
use serde::Serialize;
use serde_json::Value;

use crate::Failure;
use crate::arguments::Shared;

/// All that a command takes from its process.
#[expect(missing_debug_implementations, reason = "its streams have none")]
pub struct Process<'a> {
    pub machine: Machine,
    pub language: Language,
    pub directory: PathBuf,
    pub out: &'a mut (dyn Write + Send + Sync),
    pub err: &'a mut (dyn Write + Send + Sync),
}

pub(crate) struct Console<'a> {
    process: Process<'a>,
    pub shared: Shared,
}

impl<'a> Deref for Console<'a> {
    type Target = Process<'a>;

    fn deref(&self) -> &Process<'a> {
        &self.process
    }
}

impl<'a> Console<'a> {
    pub(crate) fn new(process: Process<'a>) -> Self {
        Self { process, shared: Shared::default() }
    }

    /// This plugin's section of the settings file, as typed. Having no such file is fine, unless one was named.
    pub(crate) fn section(&self) -> Result<Value, Failure> {
        let named = self.shared.settings.as_ref();
        let file = named.map_or_else(|| self.machine.dsh_home.join("settings.yaml"), |file| self.directory.join(file));
        match fs::read_to_string(&file) {
            Ok(text) => self.section_in(&text, &file),
            Err(error) if error.kind() == ErrorKind::NotFound && named.is_none() => Ok(Value::Null),
            Err(error) => Err(Failure::unreadable(&file, &error, self.language)),
        }
    }

    fn section_in(&self, yaml: &str, file: &Path) -> Result<Value, Failure> {
        let as_dsh_reads_it = serde_saphyr::options! { strict_booleans: true };
        let document: Value = serde_saphyr::from_str_with_options(yaml, as_dsh_reads_it).map_err(|error| {
            // The parser's own message quotes the file, keys and all.
            let line = error.location().map_or(1, |location| location.line());
            let cause = say!(self.language, "line {line} is not valid YAML.", "第 {line} 行不是有效的 YAML。");
            Failure::unreadable(file, &cause, self.language)
        })?;
        Ok(document["dsh-auto-review"].clone())
    }

    pub(crate) fn settings(&self) -> Result<Settings, Failure> {
        self.check(&self.section()?)
    }

    pub(crate) fn check(&self, section: &Value) -> Result<Settings, Failure> {
        Settings::parse(section).map_err(|error| {
            Failure::Work(say!(self.language, "Invalid settings: {}", "设置无效：{}", error.describe(self.language)))
        })
    }

    /// Prints a command's result in the form that was asked for.
    pub(crate) fn report(&mut self, data: &impl Serialize, text: &str) -> Result<(), Failure> {
        if self.shared.json {
            self.print(&visible_json(&format!("{:#}", serde_json::json!(data))))
        } else {
            self.print(text)
        }
    }

    pub(crate) fn print(&mut self, text: &str) -> Result<(), Failure> {
        match write_lines(self.process.out, text) {
            // A reader such as `head` has seen enough.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Failure::Work(say!(self.language, "Cannot write the result: {error}", "无法输出结果：{error}")))
            }
            _ => Ok(()),
        }
    }

    /// Tells the person something that is no part of the result. If that fails, there is nowhere left to say so.
    pub(crate) fn note(&mut self, text: &str) {
        write_lines(self.process.err, text).ok();
    }
}

/// Whatever a text came from, nothing in it can drive the terminal.
fn write_lines(stream: &mut dyn Write, text: &str) -> std::io::Result<()> {
    let lines: Vec<_> = text.trim_end().split('\n').map(visible).collect();
    writeln!(stream, "{}", lines.join("\n"))?;
    stream.flush()
}

pub(crate) fn describe_usage(Usage { input, output, cached }: Usage, language: Language) -> String {
    say!(
        language,
        "Tokens: {input} in ({cached} of them cached), {output} out",
        "Token：输入 {input}（其中缓存命中 {cached}），输出 {output}"
    )
}
