//! The crate through its public API, one module a topic.

#![expect(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod audit;
mod facts;
mod mask;
mod reviewer;
mod session;
mod settings;
