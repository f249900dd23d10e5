//! Plays `ctx.llm`, in the JSON that dsh gives.

use std::sync::Arc;

use futures_util::future::{self, BoxFuture};
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt};
use parking_lot::Mutex;
use review::reviewer::{HostChunk, HostFailure, HostModels, HostRequest, HostRoute, ModelInfo};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::server::next_of;

/// What one call streams.
#[derive(Clone)]
pub enum Call {
    Chunks(Vec<Value>),
    ThenHangs(Vec<Value>),
    Repeats(Value),
    Throws(&'static str),
}

impl Call {
    pub fn says(answer: &str) -> Self {
        Self::Chunks(vec![text(answer), finish("stop")])
    }

    pub fn fails(failure: &Value) -> Self {
        Self::Chunks(vec![json!({ "type": "finish", "reason": { "kind": "error", "failure": failure } })])
    }
}

pub fn text(text: &str) -> Value {
    json!({ "type": "text-delta", "index": 1, "text": text })
}

pub fn reasoning(text: &str) -> Value {
    json!({ "type": "reasoning-delta", "index": 0, "text": text })
}

pub fn finish(kind: &str) -> Value {
    json!({ "type": "finish", "reason": { "kind": kind } })
}

/// Has two providers. Like dsh's adapter of that name, `deepseek` lists two models and resolves any name. `gateway`
/// lists none, and resolves only `plain`, which cannot reason.
pub struct StandIn {
    calls: Mutex<Vec<Call>>,
    requests: Mutex<Vec<Value>>,
    /// Each open stream holds a clone.
    streams: Arc<()>,
}

impl StandIn {
    pub fn new(calls: Vec<Call>) -> Self {
        Self { calls: Mutex::new(calls), requests: Mutex::default(), streams: Arc::default() }
    }

    pub fn requests(&self) -> Vec<Value> {
        self.requests.lock().clone()
    }

    pub fn open_streams(&self) -> usize {
        Arc::strong_count(&self.streams) - 1
    }
}

fn thrown(code: &str) -> HostFailure {
    HostFailure { code: code.into(), message: format!("thrown {code}"), ..HostFailure::default() }
}

fn settle<T: DeserializeOwned + Send + 'static>(
    result: Result<Value, &str>,
) -> BoxFuture<'static, Result<T, HostFailure>> {
    future::ready(result.map(|value| serde_json::from_value(value).unwrap()).map_err(thrown)).boxed()
}

impl HostModels for StandIn {
    fn list_models(&self, provider: &str) -> BoxFuture<'static, Result<Vec<ModelInfo>, HostFailure>> {
        settle(match provider {
            "deepseek" => Ok(json!([{ "id": "flash", "name": "Flash" }, { "id": "pro", "name": "Pro" }])),
            "gateway" => Ok(json!([])),
            _ => Err("NO_ADAPTER"),
        })
    }

    fn resolve_model_info(&self, route: &HostRoute) -> BoxFuture<'static, Result<ModelInfo, HostFailure>> {
        settle(match (route.provider.as_str(), route.model.as_str()) {
            ("deepseek", id) => {
                Ok(json!({ "id": id, "reasoning": { "efforts": [{ "id": "high" }, { "id": "off" }] } }))
            }
            ("gateway", "plain") => Ok(json!({ "id": "plain" })),
            ("gateway", _) => Err("UNKNOWN_MODEL"),
            _ => Err("NO_ADAPTER"),
        })
    }

    fn stream(&self, request: HostRequest) -> BoxStream<'static, Result<HostChunk, HostFailure>> {
        self.requests.lock().push(json!(request));
        let chunks = match next_of(&self.calls) {
            Call::Chunks(chunks) => stream::iter(chunks).boxed(),
            Call::ThenHangs(chunks) => stream::iter(chunks).chain(stream::pending()).boxed(),
            Call::Repeats(chunk) => stream::repeat(chunk).boxed(),
            Call::Throws(code) => return stream::iter([Err(thrown(code))]).boxed(),
        };
        chunks
            .scan(self.streams.clone(), |_, chunk| future::ready(Some(Ok(serde_json::from_value(chunk).unwrap()))))
            .boxed()
    }
}
