//! The Node binding. It converts values and decides nothing.
