//! A model service's "no", in the same terms whichever route it came by.

use std::fmt::Write;
use std::time::Duration;

use effects::{Language, say};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Key,
    Quota,
    RateLimit,
    NotFound,
    TooLong,
    Server,
    Other,
}

impl Cause {
    pub(super) fn of_status(status: u16) -> Self {
        match status {
            401 | 403 => Self::Key,
            402 => Self::Quota,
            404 => Self::NotFound,
            413 => Self::TooLong,
            429 => Self::RateLimit,
            408 | 409 | 500.. => Self::Server,
            _ => Self::Other,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    pub cause: Cause,
    pub status: Option<u16>,
    /// The service's own words.
    pub detail: String,
    pub retry_after: Option<Duration>,
    /// The same request may succeed a moment later.
    pub transient: bool,
}

impl Refusal {
    pub(super) fn new(cause: Cause, status: Option<u16>, detail: String, retry_after: Option<Duration>) -> Self {
        // OpenRouter answers 402 with a wait while credit is only held by requests in flight.
        let transient =
            matches!(cause, Cause::RateLimit | Cause::Server) || status == Some(402) && retry_after.is_some();
        // A 401 says nothing more than its number, and often quotes part of the key.
        let detail = if cause == Cause::Key && status != Some(403) { String::new() } else { detail };
        Self { cause, status, detail, retry_after, transient }
    }

    pub(super) fn describe(&self, language: Language) -> String {
        let (english, chinese) = match self.cause {
            Cause::Key => ("the reviewer's key is missing or was refused", "审核模型的密钥缺失或被拒绝"),
            Cause::Quota => ("the reviewer's account is out of credit", "审核模型的账户额度已用完"),
            Cause::RateLimit => ("the reviewer's rate limit was reached", "审核模型的请求被限流"),
            Cause::NotFound => ("the reviewer's model or address was not found", "找不到审核模型或其地址"),
            Cause::TooLong => ("the request is too long for the reviewer's model", "请求超出了审核模型的上下文长度"),
            Cause::Server => ("the reviewer's server failed", "审核模型的服务器出错"),
            Cause::Other => ("the reviewer's service refused the request", "审核模型的服务拒绝了请求"),
        };
        let mut text = language.pick(english, chinese).to_owned();
        if let Some(status) = self.status {
            text += &say!(language, " (HTTP {status})", "（HTTP {status}）");
        }
        if let Some(wait) = self.retry_after.filter(|wait| !wait.is_zero()) {
            let seconds = wait.as_secs_f64().ceil();
            text += &say!(language, ", and it asks to wait {seconds} s", "，对方要求等待 {seconds} 秒");
        }
        if !self.detail.is_empty() {
            let _ = write!(text, "{}{}", language.pick(": ", "："), self.detail);
        }
        text
    }

    pub(super) fn remedy(&self) -> (&'static str, &'static str) {
        match self.cause {
            Cause::Key => (
                "Check the key: reviewer.apiKey, apiKeyEnv or apiKeyFile for an endpoint, else the provider's key in dsh.",
                "请检查密钥：独立端点看 reviewer.apiKey、apiKeyEnv 或 apiKeyFile，否则看 dsh 中该提供方的密钥。",
            ),
            Cause::Quota => {
                ("Top up the account, or choose another reviewer model.", "请为账户充值，或换一个审核模型。")
            }
            Cause::RateLimit => {
                ("Try again later, or lower reviewer.maxConcurrent.", "请稍后再试，或调低 reviewer.maxConcurrent。")
            }
            Cause::NotFound | Cause::Other => (
                "Check reviewer.model, and reviewer.provider or reviewer.baseURL, which often ends in /v1.",
                "请检查 reviewer.model，以及 reviewer.provider 或 reviewer.baseURL（通常以 /v1 结尾）。",
            ),
            Cause::TooLong => (
                "Choose a model with a longer context, or lower policy.context.maxUserChars.",
                "请换一个上下文更长的模型，或调低 policy.context.maxUserChars。",
            ),
            Cause::Server => ("Try again later, or choose another reviewer model.", "请稍后再试，或换一个审核模型。"),
        }
    }
}
