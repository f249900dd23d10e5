//! Stops an agent that keeps being denied. Each turn has a breaker of its own.

use std::collections::VecDeque;

use super::keep_last;
use crate::settings::{BreakerAction, BreakerSettings};

#[derive(Debug, Default)]
pub(crate) struct Breaker {
    /// Whether each of the latest results was a deny.
    window: VecDeque<bool>,
    pub in_a_row: usize,
    pub has_tripped: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Trip {
    pub denies: usize,
    pub cancels: bool,
}

impl Breaker {
    pub fn in_window(&self) -> usize {
        self.window.iter().filter(|denied| **denied).count()
    }

    pub(super) fn count(&mut self, is_deny: bool, settings: &BreakerSettings) -> Option<Trip> {
        keep_last(&mut self.window, is_deny, settings.window_size);
        self.in_a_row = if is_deny { self.in_a_row + 1 } else { 0 };
        let denies = self.in_window().max(self.in_a_row);
        let is_over =
            self.in_a_row >= settings.consecutive_deny_limit || self.in_window() >= settings.window_deny_limit;
        if !(is_deny && is_over && settings.enabled) || settings.action == BreakerAction::Off {
            return None;
        }
        self.has_tripped = true;
        Some(Trip { denies, cancels: settings.action == BreakerAction::Cancel })
    }
}
