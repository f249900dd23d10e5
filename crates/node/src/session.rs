use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use napi::bindgen_prelude::{AsyncTask, Either, spawn};
use napi::{Env, Error, Result, Task};
use napi_derive::napi;
use review::{Answer, Call, Gate, Request};
use serde_json::{Value, json};

use crate::{parse, text};

#[napi]
pub struct Session(pub(crate) Arc<review::Session>);

#[napi]
impl Session {
    #[napi(catch_unwind)]
    pub fn observe(&self, event: String) -> Result<bool> {
        Ok(self.0.observe(parse(&event)?))
    }

    #[napi(catch_unwind)]
    pub fn anticipate(&self, scene: String) -> Result<()> {
        self.0.anticipate(parse(&scene)?).map(spawn);
        Ok(())
    }

    #[napi(catch_unwind)]
    pub fn announce(
        &self,
        id: String,
        tool: String,
        arguments: String,
        hook: Option<String>,
        scene: String,
    ) -> Result<Option<AsyncTask<Blocking>>> {
        let guard = self.0.announce(Call::from_json(id, tool, &arguments), hook, parse(&scene)?);
        Ok(guard.map(|guard| {
            Blocking::task(|| match guard() {
                Gate::Pass => Value::Null,
                Gate::Ask(reason) => json!({ "ask": reason }),
                Gate::Deny(conclusion) => json!({ "deny": conclusion }),
            })
        }))
    }

    #[napi]
    pub async fn answer(
        &self,
        call_id: String,
        tool: String,
        reason: String,
        scene: String,
    ) -> Result<Option<Either<Referral, String>>> {
        Ok(match Arc::clone(&self.0).answer(Request { call_id, tool, reason }, parse(&scene)?).await {
            Answer::Pass => None,
            Answer::Referred(referral) => {
                Some(Either::A(Referral { prompt: referral.prompt.clone(), unsettled: Some(referral) }))
            }
            Answer::Given(conclusion) => Some(Either::B(text(conclusion)?)),
        })
    }

    #[napi]
    pub async fn command(&self, name: String, input: String, scene: String) -> Result<String> {
        text(Arc::clone(&self.0).command(&name, &input, parse(&scene)?).await)
    }

    #[napi(catch_unwind)]
    pub fn panel(&self, scene: String) -> Result<String> {
        text(self.0.panel(&parse(&scene)?))
    }

    #[napi(catch_unwind)]
    pub fn cancel(&self, call_id: String) {
        self.0.cancel(&call_id);
    }

    #[napi(catch_unwind)]
    pub fn close(&self) {
        self.0.close();
    }
}

#[napi]
pub struct Referral {
    #[napi(readonly)]
    pub prompt: String,
    unsettled: Option<Box<review::Referral>>,
}

#[napi]
impl Referral {
    #[napi(catch_unwind)]
    pub fn settle(&mut self, outcome: String) -> Result<AsyncTask<Blocking>> {
        let outcome = parse(&outcome)?;
        let referral = self.unsettled.take().ok_or_else(|| Error::from_reason("the referral is already settled"))?;
        Ok(Blocking::task(move || json!(referral.settle(outcome))))
    }
}

/// Work for Node's own thread pool, which is one hand-over nearer than the async runtime's.
pub struct Blocking(Option<Box<dyn FnOnce() -> Value + Send>>);

impl Blocking {
    fn task(work: impl FnOnce() -> Value + Send + 'static) -> AsyncTask<Self> {
        AsyncTask::new(Self(Some(Box::new(work))))
    }
}

impl Task for Blocking {
    type Output = String;
    type JsValue = String;

    fn compute(&mut self) -> Result<String> {
        let done = self.0.take().and_then(|work| catch_unwind(AssertUnwindSafe(work)).ok());
        done.map(|value| value.to_string()).ok_or_else(|| Error::from_reason("the addon panicked"))
    }

    fn resolve(&mut self, _: Env, output: String) -> Result<String> {
        Ok(output)
    }
}
