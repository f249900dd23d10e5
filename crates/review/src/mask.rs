//! Hides keys and tokens of known formats before text leaves the machine or is written down.
//!
//! A mask covers one word or a key's body, never a quote or shell syntax: a command keeps its shape, and JSON stays JSON.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// What stands in for a secret.
pub const MASK: &str = "[masked]";

/// Secrets that tell themselves by how they begin.
const TOKENS: &[&str] = &[
    r"sk-[\w-]{16,}",                           // DeepSeek, OpenAI, Anthropic, OpenRouter
    r"[sr]k_(?:live|test)_\w{16,}",             // Stripe
    r"(?:gh[oprsu]|github_pat)_\w{20,}",        // GitHub
    r"gl(?:pat|rt|dt)-[\w-]{20,}",              // GitLab
    r"(?:npm|hf|gsk|dop_v1)_[[:alnum:]]{30,}",  // npm, Hugging Face, Groq, DigitalOcean
    r"(?:pypi|xai)-[\w-]{40,}",                 // PyPI, xAI
    r"dckr_pat_[\w-]{20,}",                     // Docker Hub
    r"(?:xox[abeprs]|xapp)-[\w-]{10,}",         // Slack
    r"A[KS]IA[0-9A-Z]{16}",                     // AWS
    r"(?:LTAI|AKID)[[:alnum:]]{16,}",           // Alibaba Cloud, Tencent Cloud
    r"(?:AIza|ya29\.|GOCSPX-|hvs\.)[\w-]{24,}", // Google, Vault
    r"SG\.[\w-]{16,}\.[\w-]{16,}",              // SendGrid
    r"eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*",      // JSON Web Token
];

/// Secrets that are told by what precedes them. The one group in each is the secret.
const IN_CONTEXT: &[&str] = &[
    r"://[\w.%+~-]*:([\w.%+~!*=,:^-]+)@",
    r"(?i:authorization: +(?:basic|bearer|token)) +([\w.+/~-]{8,}=*)",
    r"(?i:bearer) +([[:alnum:]][\w.+~-]{15,}=*)",
    r#"(?i:secret_?access_?key)\\?["']? *[=:] *\\?["']?([[:alnum:]+/]{40})"#,
    r#"(?i:api[_-]?key|_key|token|secret|password)\\?["']? *[=:] *\\?["']?([[:alnum:]][\w+-]{15,}=*)"#,
    r"PRIVATE KEY(?: BLOCK)?-----((?:(?:\r?\n|(?:\\r)?\\n)+[ \t]*(?:[[:alnum:]+/]{40,}=*|[[:alnum:]+/]+=+))+)",
];

static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    // In JSON text a line begins after the letter of an escape, where there is no word boundary.
    let pattern = format!(r"(?-u)(?:\b|\\[nrt])({})|{}", TOKENS.join("|"), IN_CONTEXT.join("|"));
    Regex::new(&pattern).expect("the patterns are fixed")
});

/// The text with every key and token of a known format replaced by [`MASK`].
pub fn mask(text: &str) -> Cow<'_, str> {
    let mut masked = String::new();
    let mut copied = 0;
    for secret in SECRET.captures_iter(text).filter_map(|groups| groups.iter().skip(1).flatten().next()) {
        masked.push_str(&text[copied..secret.start()]);
        masked.push_str(MASK);
        copied = secret.end();
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(masked + &text[copied..]) }
}
