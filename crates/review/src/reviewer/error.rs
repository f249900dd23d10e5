//! Why a review gave no verdict, and what the person can do about it.

use effects::{Language, say};

use super::{Flaw, KeyError, Refusal};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ReviewError {
    /// No model is set, and the host offers none for the session.
    NoModel,
    Address,
    Key(KeyError),
    Connection(String),
    Certificate(String),
    /// Holds the origin that the redirect led to.
    Redirected(String),
    Refused(Refusal),
    Timeout {
        timeout_ms: u64,
    },
    /// The reply broke off.
    Cut,
    /// The reply goes on far past any verdict's length.
    Endless,
    /// The reply is not in the chat-completions format.
    NotACompletion(String),
    /// The server dropped part of the prompt without saying so.
    PromptCut {
        tokens_read: u64,
    },
    TokenLimit,
    /// The model stopped for this other reason than having finished.
    Stopped(String),
    Empty,
    Unreadable(Flaw),
    FactsOff,
    ContentOff,
    FactLimit {
        max_rounds: usize,
        max_facts: usize,
    },
}

impl From<Refusal> for ReviewError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl ReviewError {
    /// The cause, as a clause with no full stop.
    pub fn describe(&self, language: Language) -> String {
        let fixed = |english: &str, chinese: &str| language.pick(english, chinese).to_owned();
        match self {
            Self::NoModel => fixed("there is no model to review with", "没有可用于审核的模型"),
            Self::Address => {
                fixed("reviewer.baseURL is not an http or https address", "reviewer.baseURL 不是 http 或 https 地址")
            }
            Self::Key(error) => error.describe(language),
            Self::Connection(detail) => {
                say!(language, "the connection to the reviewer failed: {detail}", "连接审核模型失败：{detail}")
            }
            Self::Certificate(detail) => {
                say!(
                    language,
                    "the reviewer's certificate is not trusted: {detail}",
                    "审核模型的证书不受信任：{detail}"
                )
            }
            Self::Redirected(origin) => say!(
                language,
                "the reviewer's address redirects to {origin}, which was not followed",
                "审核模型的地址重定向到 {origin}，未予跟随"
            ),
            Self::Refused(refusal) => refusal.describe(language),
            Self::Timeout { timeout_ms } => {
                say!(language, "the reviewer timed out after {timeout_ms} ms", "审核模型在 {timeout_ms} 毫秒后超时")
            }
            Self::Cut => fixed("the reviewer's reply was cut off", "审核模型的回复中途断开"),
            Self::Endless => fixed("the reviewer's reply is too large", "审核模型的回复过大"),
            Self::NotACompletion(detail) => {
                say!(
                    language,
                    "the reviewer's reply is not a chat completion: {detail}",
                    "审核模型的回复不是对话补全格式：{detail}"
                )
            }
            Self::PromptCut { tokens_read } => say!(
                language,
                "the reviewer's server truncated the request and read only {tokens_read} tokens of it",
                "审核模型的服务器截断了请求，只读了 {tokens_read} 个 token"
            ),
            Self::TokenLimit => {
                fixed("the reviewer's answer was cut off at its length limit", "审核模型的回答达到长度上限而被截断")
            }
            Self::Stopped(why) => {
                say!(language, "the reviewer stopped without a verdict: {why}", "审核模型未给出结论就停止了：{why}")
            }
            Self::Empty => {
                fixed("the reviewer's answer was empty, reasoning aside", "除思考内容外，审核模型的回答为空")
            }
            Self::Unreadable(flaw) => {
                let flaw = match flaw {
                    Flaw::Empty | Flaw::NoVerdict => language.pick("no verdict", "其中没有结论"),
                    Flaw::Malformed => language.pick("a malformed verdict", "结论的格式有误"),
                    Flaw::Conflicting => language.pick("conflicting verdicts", "其中的结论互相矛盾"),
                };
                say!(
                    language,
                    "the reviewer's answer was unreadable twice: it held {flaw}",
                    "审核模型的回答两次都无法解读：{flaw}"
                )
            }
            Self::FactsOff => {
                fixed("the reviewer asked for facts, which are switched off", "审核模型要求查证事实，但该功能已关闭")
            }
            Self::ContentOff => fixed(
                "the reviewer asked for a file's text, which is switched off",
                "审核模型要求读取文件内容，但该功能已关闭",
            ),
            Self::FactLimit { max_rounds, max_facts } => say!(
                language,
                "the reviewer asked for more than its limit of {max_facts} facts in {max_rounds} rounds",
                "审核模型要求查证的事实超出上限（{max_rounds} 轮，共 {max_facts} 项）"
            ),
        }
    }

    /// What to fix, as a sentence.
    pub fn remedy(&self, language: Language) -> Option<String> {
        let (english, chinese) = match self {
            Self::NoModel => (
                "Send the session a message first, or set reviewer.model with reviewer.provider or reviewer.baseURL.",
                "请先在会话中发一条消息，或设置 reviewer.model 以及 reviewer.provider 或 reviewer.baseURL。",
            ),
            Self::Address | Self::NotACompletion(_) | Self::Endless => (
                "Set reviewer.baseURL to an OpenAI-compatible API, such as https://api.deepseek.com.",
                "请把 reviewer.baseURL 设为兼容 OpenAI 的接口，例如 https://api.deepseek.com。",
            ),
            Self::Key(error) => error.remedy(),
            Self::Connection(_) | Self::Cut => (
                "Check the network, any proxy, and that the server is running.",
                "请检查网络和代理，并确认服务器正在运行。",
            ),
            Self::Certificate(_) => (
                "Check the address, or add the issuer to the system's trust store (on Linux, SSL_CERT_FILE serves too).",
                "请检查地址，或把签发者加入系统信任库（Linux 上也可用 SSL_CERT_FILE）。",
            ),
            Self::Redirected(_) => (
                "If you trust that address, put it in reviewer.baseURL.",
                "如果信任该地址，请把它填入 reviewer.baseURL。",
            ),
            Self::Refused(refusal) => refusal.remedy(),
            Self::Timeout { .. } => (
                "Raise reviewer.timeoutMs, or choose a faster model.",
                "请调高 reviewer.timeoutMs，或换一个更快的模型。",
            ),
            Self::PromptCut { .. } => (
                "Give the model a longer context: for Ollama, set OLLAMA_CONTEXT_LENGTH.",
                "请加大模型的上下文长度：Ollama 可设置 OLLAMA_CONTEXT_LENGTH。",
            ),
            Self::TokenLimit => (
                "Raise reviewer.maxTokens, or set reviewer.thinking to off.",
                "请调高 reviewer.maxTokens，或把 reviewer.thinking 设为 off。",
            ),
            Self::Empty | Self::Unreadable(_) => {
                ("If this happens often, choose another reviewer model.", "如果经常出现，请换一个审核模型。")
            }
            Self::FactsOff => {
                ("Set reviewer.factFinding.enabled to true.", "可把 reviewer.factFinding.enabled 设为 true。")
            }
            Self::FactLimit { .. } => (
                "Raise reviewer.factFinding.maxFacts or maxRounds.",
                "可调高 reviewer.factFinding.maxFacts 或 maxRounds。",
            ),
            Self::Stopped(_) | Self::ContentOff => return None,
        };
        Some(language.pick(english, chinese).to_owned())
    }

    /// Rewrites the part that the other side worded.
    pub(super) fn map_detail(mut self, rewrite: impl FnOnce(&str) -> String) -> Self {
        if let Self::Connection(detail)
        | Self::Certificate(detail)
        | Self::Redirected(detail)
        | Self::NotACompletion(detail)
        | Self::Stopped(detail)
        | Self::Refused(Refusal { detail, .. }) = &mut self
        {
            *detail = rewrite(detail);
        }
        self
    }
}
