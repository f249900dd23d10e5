//! How many approvals the reviewer may give before the person takes a look.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::Instant;

use super::keep_last;
use crate::decision::Budget;
use crate::settings::PolicySettings;

const MINUTE: Duration = Duration::from_mins(1);
const HOUR: Duration = Duration::from_hours(1);

/// When the reviewer's latest approvals were given.
#[derive(Debug, Default)]
pub(super) struct Approvals(VecDeque<Instant>);

impl Approvals {
    pub fn spent(&self, policy: &PolicySettings, now: Instant) -> Option<Budget> {
        let is_reached = |limit: usize, span| {
            let nth_latest = limit.checked_sub(1).and_then(|back| self.0.iter().nth_back(back));
            nth_latest.is_some_and(|given| now.duration_since(*given) < span)
        };
        let (minute, hour) = (policy.max_auto_per_minute, policy.max_auto_per_hour);
        is_reached(hour, HOUR)
            .then_some(Budget::Hour(hour))
            .or_else(|| is_reached(minute, MINUTE).then_some(Budget::Minute(minute)))
    }

    pub fn spend(&mut self, policy: &PolicySettings, now: Instant) -> Result<(), Budget> {
        self.spent(policy, now).map_or(Ok(()), Err)?;
        // Some are kept with no limit too, in case one is set.
        keep_last(&mut self.0, now, policy.max_auto_per_minute.max(policy.max_auto_per_hour).max(64));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_budget_frees_up_as_its_span_passes() {
        let policy = PolicySettings { max_auto_per_minute: 2, max_auto_per_hour: 3, ..PolicySettings::default() };
        let (mut approvals, start) = (Approvals::default(), Instant::now());
        let mut spend_at = |seconds| approvals.spend(&policy, start + Duration::from_secs(seconds));
        assert_eq!([spend_at(0), spend_at(1), spend_at(59)], [Ok(()), Ok(()), Err(Budget::Minute(2))]);
        assert_eq!([spend_at(60), spend_at(3599), spend_at(3600)], [Ok(()), Err(Budget::Hour(3)), Ok(())]);
    }
}
