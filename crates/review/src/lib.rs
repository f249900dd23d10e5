//! What do we answer? Settings, evidence, the decision steps, the reviewer and what follows a decision.

#![forbid(unsafe_code)]

pub mod audit;
pub mod facts;
pub mod mask;
pub mod reviewer;
pub mod settings;

pub use settings::Settings;
