//! The `dsh-auto-review` command line.

#![forbid(unsafe_code)]
