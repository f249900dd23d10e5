//! Why a section was refused. An error names the key and never holds its value, which may be a secret in the wrong place.

use effects::{Language, say};

/// A key, and what is wrong with it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.describe(Language::En))]
pub struct SettingsError {
    key: String,
    fault: Fault,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Fault {
    Unknown { nearest: String },
    Misplaced { home: String },
    Unseparated { name: String },
    NotSection,
    NotList,
    NotSwitch,
    NotText,
    NotInRange { least: u64, most: u64 },
    NotOneOf(Vec<String>),
    NotPattern(String),
    NotUrl,
    CredentialsInUrl,
    NotVariableName,
    Empty,
    NeededBy(&'static str),
    Ungrantable,
}

impl Fault {
    pub(super) fn at(self, key: impl Into<String>) -> SettingsError {
        SettingsError { key: key.into(), fault: self }
    }
}

impl SettingsError {
    /// The key's path, such as `policy.allowRules[0].tool`.
    pub fn key(&self) -> &str {
        if self.key.is_empty() { "dsh-auto-review" } else { &self.key }
    }

    pub fn describe(&self, language: Language) -> String {
        format!("{} {}", self.key(), self.fault.describe(language))
    }
}

impl Fault {
    fn describe(&self, language: Language) -> String {
        match self {
            Self::Unknown { nearest } => {
                say!(
                    language,
                    "is not a setting. The nearest is {nearest}.",
                    "不是有效的设置项。最接近的是 {nearest}。"
                )
            }
            Self::Misplaced { home } => say!(
                language,
                "is at the wrong level. It belongs at {home}, with each part indented under the one before.",
                "层级不对。它应位于 {home}，每一级都缩进在上一级之下。"
            ),
            Self::Unseparated { name } => {
                say!(
                    language,
                    "is not a setting. Put a colon and a space after {name}.",
                    "不是有效的设置项。请在 {name} 后加上英文冒号和空格。"
                )
            }
            Self::NotSection => say!(
                language,
                "must be a section of keys, each followed by a colon and a space.",
                "必须是一组键值，每个键后跟英文冒号和空格。"
            ),
            Self::NotList => say!(language, "must be a list, such as [a, b].", "必须是列表，例如 [a, b]。"),
            Self::NotSwitch => say!(language, "must be true or false.", "必须是 true 或 false。"),
            Self::NotText => say!(language, "must be text. Put it in quotes.", "必须是文本，请加上引号。"),
            Self::NotInRange { least, most } => say!(
                language,
                "must be a whole number from {least} to {most}, with no unit.",
                "必须是 {least} 到 {most} 之间的整数，不带单位。"
            ),
            Self::NotOneOf(choices) => {
                say!(language, "must be one of: {}.", "必须是以下之一：{}。", choices.join(", "))
            }
            Self::NotPattern(cause) => {
                say!(language, "is not a valid regular expression: {cause}.", "不是有效的正则表达式：{cause}。")
            }
            Self::NotUrl => say!(
                language,
                "must be an address that starts with https:// or http://.",
                "必须是以 https:// 或 http:// 开头的地址。"
            ),
            Self::CredentialsInUrl => say!(
                language,
                "must not hold a user name or password. Give the key in reviewer.apiKey, apiKeyEnv or apiKeyFile.",
                "不能包含用户名或密码。请把密钥放在 reviewer.apiKey、apiKeyEnv 或 apiKeyFile 中。"
            ),
            Self::NotVariableName => say!(
                language,
                "must be the name of an environment variable, such as REVIEWER_KEY, with no $ and not the key itself.",
                "必须是环境变量的名称，例如 REVIEWER_KEY，不带 $，也不是密钥本身。"
            ),
            Self::Empty => say!(language, "must not be empty.", "不能为空。"),
            Self::NeededBy(other) => say!(language, "must be set when {other} is.", "在设置了 {other} 时不能为空。"),
            Self::Ungrantable => say!(
                language,
                "must be '' or workspace-write. No allow rule grants danger-full-access.",
                "必须是 '' 或 workspace-write。放行规则不能授予 danger-full-access。"
            ),
        }
    }
}
