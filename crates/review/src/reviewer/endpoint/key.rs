//! Finds an endpoint's key: in the settings, else in a variable, else in a dotenv file.
//!
//! It is looked up for each review, so a key that has been replaced needs no restart.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use effects::{Language, Machine, say};
use reqwest::header::HeaderValue;

use crate::reviewer::off_thread;
use crate::settings::{ReviewerSettings, resolve_path};

const MAX_FILE_BYTES: u64 = 1 << 20;

pub(super) struct Key {
    pub(super) text: String,
    pub(super) header: HeaderValue,
}

/// Names settings and never their values: people paste the key itself into `apiKeyEnv` and `apiKeyFile`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyError {
    VariableEmpty,
    FileUnreadable(ErrorKind),
    /// A folder, a pipe, or far too large.
    FileUnfit,
    FileNotUtf8,
    FileMalformed,
    FileEmpty,
    Unusable,
}

impl KeyError {
    pub(in crate::reviewer) fn describe(self, language: Language) -> String {
        let (english, chinese) = match self {
            Self::VariableEmpty => (
                "the variable that reviewer.apiKeyEnv names is unset or empty",
                "reviewer.apiKeyEnv 指定的环境变量未设置或为空",
            ),
            Self::FileUnreadable(kind) => {
                return say!(
                    language,
                    "reviewer.apiKeyFile cannot be read: {kind}",
                    "无法读取 reviewer.apiKeyFile：{kind}"
                );
            }
            Self::FileUnfit => {
                ("reviewer.apiKeyFile is not a plain file under 1 MB", "reviewer.apiKeyFile 不是小于 1 MB 的普通文件")
            }
            Self::FileNotUtf8 => ("reviewer.apiKeyFile is not saved as UTF-8", "reviewer.apiKeyFile 不是 UTF-8 编码"),
            Self::FileMalformed => (
                "reviewer.apiKeyFile does not begin with a NAME=value line",
                "reviewer.apiKeyFile 不是以 NAME=value 形式的行开头",
            ),
            Self::FileEmpty => ("reviewer.apiKeyFile holds no key", "reviewer.apiKeyFile 中没有密钥"),
            Self::Unusable => (
                "the reviewer's key holds a space or a character that no key has",
                "审核模型的密钥含有空格或密钥中不应有的字符",
            ),
        };
        language.pick(english, chinese).to_owned()
    }

    pub(in crate::reviewer) fn remedy(self) -> (&'static str, &'static str) {
        match self {
            Self::VariableEmpty => (
                "Set that variable before starting dsh. apiKeyEnv takes the variable's name, not the key.",
                "请在启动 dsh 之前设置该变量。apiKeyEnv 填的是变量名，不是密钥本身。",
            ),
            Self::Unusable => ("Copy the key again, by itself.", "请重新复制密钥，不要带上其他字符。"),
            _ => (
                "Point it at a UTF-8 file with a line such as API_KEY=your-key.",
                "请让它指向一个 UTF-8 文件，其中有形如 API_KEY=你的密钥 的一行。",
            ),
        }
    }
}

/// No key is fine where no source is named, as for a local server.
pub(super) async fn find(settings: &ReviewerSettings, machine: &Machine) -> Result<Option<Key>, KeyError> {
    let variable = &settings.api_key_env;
    // dsh keeps keys out of the environment that it gives the agent, so its own is searched too.
    let from_variable = || machine.variables.get(variable).cloned().or_else(|| std::env::var(variable).ok());
    let text = match filled(settings.api_key.expose()).or_else(|| filled(&from_variable()?)) {
        Some(text) => text,
        None if !settings.api_key_file.is_empty() => {
            let path = resolve_path(&settings.api_key_file, machine);
            off_thread(move || read_file(&path)).await?
        }
        None if variable.is_empty() => return Ok(None),
        None => return Err(KeyError::VariableEmpty),
    };
    let header = HeaderValue::try_from(format!("Bearer {text}")).ok();
    let mut header = header.filter(|_| text.bytes().all(|byte| byte.is_ascii_graphic())).ok_or(KeyError::Unusable)?;
    header.set_sensitive(true);
    Ok(Some(Key { text, header }))
}

fn filled(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// The value of the file's first assignment.
fn read_file(path: &Path) -> Result<String, KeyError> {
    let unreadable = |error: std::io::Error| match error.kind() {
        ErrorKind::InvalidData => KeyError::FileNotUtf8,
        kind => KeyError::FileUnreadable(kind),
    };
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(KeyError::FileUnfit);
    }
    let text = fs::read_to_string(path).map_err(unreadable)?;
    // A key is one line, and dotenvy stumbles over a BOM and over blanks at the end of a file.
    let mut lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim);
    let assignment = lines.find_map(|line| dotenvy::from_read_iter(line.as_bytes()).next());
    let (_, value) = assignment.ok_or(KeyError::FileEmpty)?.map_err(|_| KeyError::FileMalformed)?;
    filled(&value).ok_or(KeyError::FileEmpty)
}
