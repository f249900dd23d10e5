//! Forwards our own `tracing` warnings to the host's logger.

use std::fmt::{Debug, Write};

use napi::bindgen_prelude::Function;
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi::{Result, Status};
use parking_lot::Mutex;
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

/// Weak, so that it does not keep dsh from exiting.
type Warn = ThreadsafeFunction<String, (), String, Status, false, true>;

/// The logger of the plugin as it was last loaded.
static WARN: Mutex<Option<Warn>> = Mutex::new(None);

pub fn forward_to(warn: &Function<'_, String, ()>) -> Result<()> {
    *WARN.lock() = Some(warn.build_threadsafe_function().weak().build()?);
    // It is set already if the plugin is being reloaded.
    let _ = tracing::subscriber::set_global_default(Forwarder);
    Ok(())
}

struct Forwarder;

impl Subscriber for Forwarder {
    /// Libraries' events are left out: they may hold an address or a header.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.is_event() && *metadata.level() <= Level::WARN && metadata.target().starts_with("review")
    }

    fn event(&self, event: &Event) {
        let mut line = String::new();
        event.record(&mut |_: &Field, value: &dyn Debug| {
            let _ = write!(line, "{value:?}");
        });
        if let Some(warn) = &*WARN.lock() {
            warn.call(review::visible(&line).into_owned(), ThreadsafeFunctionCallMode::NonBlocking);
        }
    }

    fn new_span(&self, _: &Attributes) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}
