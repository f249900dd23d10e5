//! The host's models, through one JavaScript function that takes and gives JSON: see `lib/host/models.js`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use futures_util::future::BoxFuture;
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt};
use napi::Status;
use napi::bindgen_prelude::{Function, Promise};
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use review::reviewer::{HostChunk, HostFailure, HostModels, HostRequest, HostRoute, ModelInfo};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub type Ask<'env> = Function<'env, String, Promise<String>>;

/// Weak, so that it does not keep dsh from exiting.
type Channel = ThreadsafeFunction<String, Promise<String>, String, Status, false, true>;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply<T> {
    Value(T),
    Failure(HostFailure),
}

pub struct Models {
    channel: Arc<Channel>,
    streams: AtomicU32,
}

impl Models {
    pub fn new(ask: &Ask<'_>) -> napi::Result<Self> {
        Ok(Self { channel: Arc::new(ask.build_threadsafe_function().weak().build()?), streams: AtomicU32::new(0) })
    }
}

async fn ask<T: DeserializeOwned>(channel: Arc<Channel>, question: Value) -> Result<T, HostFailure> {
    let reply = async { crate::parse(&channel.call_async(question.to_string()).await?.await?) };
    match reply.await {
        Ok(Reply::Value(value)) => Ok(value),
        Ok(Reply::Failure(failure)) => Err(failure),
        Err(error) => Err(HostFailure { message: error.reason.clone(), ..HostFailure::default() }),
    }
}

/// A stream on the JavaScript side, which is aborted when this is dropped.
struct OpenStream {
    channel: Arc<Channel>,
    id: u32,
    /// Sent with the first pull.
    request: Option<HostRequest>,
}

impl Drop for OpenStream {
    fn drop(&mut self) {
        self.channel.call(json!({ "op": "close", "id": self.id }).to_string(), ThreadsafeFunctionCallMode::NonBlocking);
    }
}

impl HostModels for Models {
    fn list_models(&self, provider: &str) -> BoxFuture<'static, Result<Vec<ModelInfo>, HostFailure>> {
        ask(Arc::clone(&self.channel), json!({ "op": "list", "provider": provider })).boxed()
    }

    fn resolve_model_info(&self, route: &HostRoute) -> BoxFuture<'static, Result<ModelInfo, HostFailure>> {
        ask(Arc::clone(&self.channel), json!({ "op": "resolve", "provider": route.provider, "model": route.model }))
            .boxed()
    }

    fn stream(&self, request: HostRequest) -> BoxStream<'static, Result<HostChunk, HostFailure>> {
        let id = self.streams.fetch_add(1, Ordering::Relaxed);
        let open = OpenStream { channel: Arc::clone(&self.channel), id, request: Some(request) };
        let pull = async |mut open: OpenStream| {
            let question = json!({ "op": "pull", "id": open.id, "request": open.request.take() });
            let chunk = ask::<Option<HostChunk>>(Arc::clone(&open.channel), question).await.transpose()?;
            Some((chunk, open))
        };
        stream::unfold(open, pull).boxed()
    }
}
