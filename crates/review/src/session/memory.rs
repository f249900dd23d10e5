//! Earlier verdicts, and when they still hold.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use effects::{Grade, Tasks, Watermark};

use super::Session;
use super::conclusion::{Outcome, Record};
use super::keep_last;
use crate::call::Fingerprint;
use crate::decision::{Case, Decision, Grounds};
use crate::engine::Regime;
use crate::patience;
use crate::reviewer::{Risk, Ruling, Verdict};

const REMEMBERED: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Memory {
    /// The settings under which all of it was decided.
    regime: Weak<Regime>,
    refusals: VecDeque<Refusal>,
    allowances: VecDeque<Arc<Allowance>>,
}

#[derive(Debug)]
struct Refusal {
    fingerprint: Fingerprint,
    /// How often the person had spoken, and how many calls had succeeded.
    moment: (u64, u64),
    /// `None` if it was the person's own.
    verdict: Option<Verdict>,
}

#[derive(Debug)]
struct Allowance {
    tasks: Tasks,
    escalation: Option<serde_json::Value>,
    spoken: u64,
    watermark: Watermark,
    verdict: Verdict,
}

/// An approval would have covered the action, had the project's code not gained something risky since.
#[derive(Debug)]
pub(super) struct CodeChanged;

/// The project tasks that make up an action, if one approval of it may cover others.
pub(super) fn reusable_tasks(case: &Case) -> Option<Tasks> {
    let is_eligible =
        case.settings().policy.reuse && case.grade() == Grade::Ordinary && case.is_plain() && !case.granted;
    is_eligible.then(|| case.analysis.task())?
}

impl Memory {
    fn under(&mut self, regime: &Arc<Regime>) -> &mut Self {
        if self.regime.as_ptr() != Arc::as_ptr(regime) {
            *self = Self { regime: Arc::downgrade(regime), ..Self::default() };
        }
        self
    }

    pub fn note(&mut self, record: &mut Record, outcome: Outcome, successes: u64) {
        let Record { case, decision, watermark, .. } = record;
        let memory = self.under(&case.regime);
        let refusal = |verdict| Refusal { fingerprint: case.fingerprint(), moment: (case.spoken, successes), verdict };
        match (decision.ruling, &decision.grounds, outcome) {
            (Ruling::Allow, Grounds::Verdict(verdict), _) if verdict.risk == Risk::Low => {
                if let Some((tasks, watermark)) = reusable_tasks(case).zip(watermark.take()) {
                    let (escalation, verdict) = (case.call.escalation().cloned(), verdict.clone());
                    let allowance = Allowance { tasks, escalation, spoken: case.spoken, watermark, verdict };
                    keep_last(&mut memory.allowances, Arc::new(allowance), REMEMBERED);
                }
            }
            (Ruling::Deny, Grounds::Verdict(verdict), _) => {
                keep_last(&mut memory.refusals, refusal(Some(verdict.clone())), REMEMBERED);
            }
            (Ruling::Refer, _, Outcome::Rejected) => {
                // A rejection is the person restricting something, in the plainest way.
                memory.allowances.clear();
                keep_last(&mut memory.refusals, refusal(None), REMEMBERED);
            }
            _ => {}
        }
    }
}

impl Session {
    /// An earlier verdict that still holds for this case. It reads files.
    pub(super) fn recall(&self, case: &Case) -> Result<Option<Decision>, CodeChanged> {
        if !case.settings().policy.reuse {
            return Ok(None);
        }
        let fingerprint = case.fingerprint();
        let mut state = self.state.lock();
        let moment = (case.spoken, state.transcript.successes);
        let memory = state.memory.under(&case.regime);
        if let Some(refusal) =
            memory.refusals.iter().rfind(|refusal| (refusal.fingerprint, refusal.moment) == (fingerprint, moment))
        {
            return Ok(Some(match refusal.verdict.clone() {
                Some(verdict) => Decision::deny(Grounds::Reused(verdict)),
                None => Decision::refer(case, Grounds::RejectedBefore),
            }));
        }
        let allowances = memory.allowances.clone();
        drop(state);
        let Some(mut needed) = covering(case, &allowances) else { return Ok(None) };
        needed.dedup_by_key(|allowance| Arc::as_ptr(allowance));
        let holds = |allowance: Arc<Allowance>| {
            patience::limited(&case.scene.workspace, move |_| allowance.watermark.still_holds())
        };
        if let Some(stale) = needed.iter().find(|allowance| holds(Arc::clone(allowance)) != Some(true)) {
            self.state.lock().memory.allowances.retain(|allowance| !Arc::ptr_eq(allowance, stale));
            return Err(CodeChanged);
        }
        Ok(needed.first().map(|allowance| Decision::allow(Grounds::Reused(allowance.verdict.clone()))))
    }
}

/// For each of the action's tasks, the newest approval of it that the person has not restricted since.
fn covering<'a>(case: &Case, allowances: &'a VecDeque<Arc<Allowance>>) -> Option<Vec<&'a Arc<Allowance>>> {
    let stands = |allowance: &Allowance| {
        allowance.escalation.as_ref() == case.call.escalation() && !case.wishes.restricted_since(allowance.spoken)
    };
    let approval_of =
        |task| allowances.iter().rfind(|allowance| allowance.tasks.keys().contains(task) && stands(allowance));
    reusable_tasks(case)?.keys().iter().map(approval_of).collect()
}
