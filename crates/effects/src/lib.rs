//! What will this action do? Shell, PowerShell and file tools become effects, and rules grade the effects.
//!
//! The analysis reads files and git. It starts no process and opens no connection.

#![forbid(unsafe_code)]

mod grade;
mod language;
mod place;
mod topic;

pub use grade::Grade;
pub use language::Language;
pub use place::{Action, Machine, Place};
pub use topic::{Deed, Topic};
