//! The HTTP clients, and what comes back from them.

use std::error::Error;
use std::time::Duration;

use reqwest::redirect::{Action, Attempt, Policy};
use reqwest::{Client, Response, StatusCode};
use tokio::sync::OnceCell;
use tokio::time::timeout;

use super::{Address, BodyReader, Completion};
use crate::reviewer::{Meter, ReviewError, off_thread};

const MAX_REDIRECTS: usize = 3;
/// How long a stream may take to end after its last event, for its connection to be used again.
const LINGER: Duration = Duration::from_millis(20);

/// A client for each kind of address, built on first use. Dropping them closes their connections.
#[derive(Debug, Default)]
pub(super) struct Clients {
    remote: OnceCell<Client>,
    loopback_https: OnceCell<Client>,
    loopback_http: OnceCell<Client>,
}

impl Clients {
    pub(super) async fn for_address(&self, address: &Address) -> Result<Client, ReviewError> {
        let builder = || Client::builder().redirect(Policy::custom(within_origin)).user_agent("dsh-auto-review");
        let (cell, builder) = match (address.is_loopback(), address.is_https()) {
            (false, _) => (&self.remote, builder()),
            (true, true) => (&self.loopback_https, builder().no_proxy()),
            // This one spares reading the trust store, and works on a machine that has none.
            (true, false) => (&self.loopback_http, builder().no_proxy().tls_certs_only([])),
        };
        let build = move || {
            // An error means that a provider is installed already, which serves as well.
            #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds with only a C compiler")]
            let _ = rustls::crypto::ring::default_provider().install_default();
            builder.build().map_err(failure)
        };
        cell.get_or_try_init(|| off_thread(build)).await.cloned()
    }
}

/// Neither the key nor the person's words may go anywhere but where the settings say.
fn within_origin(attempt: Attempt) -> Action {
    let keeps_request = matches!(attempt.status(), StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT);
    let stays = attempt.previous().iter().all(|url| url.origin() == attempt.url().origin());
    if keeps_request && stays && attempt.previous().len() <= MAX_REDIRECTS { attempt.follow() } else { attempt.stop() }
}

/// Names the innermost cause: the outer ones say only that a request failed, and hold its URL.
pub(super) fn failure(error: reqwest::Error) -> ReviewError {
    let proxy = error.proxy_url().map(|url| format!(" (proxy {})", url.origin().ascii_serialization()));
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |&cause| cause.source());
    let detail = causes.last().map(ToString::to_string).unwrap_or_default() + &proxy.unwrap_or_default();
    if detail.contains("certificate") { ReviewError::Certificate(detail) } else { ReviewError::Connection(detail) }
}

pub(super) async fn read_completion(mut response: Response, meter: &Meter) -> Result<Completion, ReviewError> {
    let mut meter = meter.call();
    let mut reader = BodyReader::default();
    while let Some(bytes) = response.chunk().await.map_err(|_| ReviewError::Cut)? {
        let fed = reader.feed(&bytes);
        meter.report(reader.usage());
        fed?;
        if reader.is_done() {
            let _ = timeout(LINGER, response.chunk()).await;
            break;
        }
    }
    let completion = reader.finish()?;
    meter.report(completion.usage);
    Ok(completion)
}
