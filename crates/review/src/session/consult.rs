//! Putting a case to the reviewer.

use std::sync::Arc;

use effects::Watermark;
use tokio::time::{Instant, timeout};

use super::Session;
use super::memory::reusable_tasks;
use crate::call::Call;
use crate::decision::{Asker, Case, Scene};
use crate::reviewer::{Job, Meter, Review, Usage, off_thread};
use crate::{patience, request};

#[derive(Debug)]
pub(crate) struct Question {
    pub case: Arc<Case>,
    /// An earlier approval of this task ended because the project's code changed.
    pub code_changed: bool,
}

#[derive(Debug)]
pub(super) struct Opinion {
    pub case: Arc<Case>,
    pub review: Review,
    pub usage: Usage,
    /// The project's code as the review began, if an allow could be reused.
    pub watermark: Option<Watermark>,
}

/// Adds a review's tokens to the session's, however the review ends.
struct Tab<'a> {
    session: &'a Session,
    meter: Meter,
}

impl Drop for Tab<'_> {
    fn drop(&mut self) {
        self.session.state.lock().ledger.tokens += self.meter.total();
    }
}

impl Session {
    /// The early review's opinion if it stands, else a new one. `None` if no slot frees up in time.
    pub(super) async fn consult(self: &Arc<Self>, question: Question, deadline: Instant) -> Option<Opinion> {
        let case = Arc::clone(&question.case);
        let opinion = if let Some(early) = self.claim_early(&case).await {
            early
        } else {
            // Half of the time is kept for the review itself.
            let patience = deadline.saturating_duration_since(Instant::now()) / 2;
            let _slot = timeout(patience, case.regime.slots.acquire()).await.ok()?;
            self.review(question, deadline).await
        };
        if let Some(pending) = self.state.lock().calls.of(&case.call) {
            pending.reviewed = true;
        }
        Some(opinion)
    }

    pub(super) async fn review(
        self: &Arc<Self>,
        Question { case, code_changed }: Question,
        deadline: Instant,
    ) -> Opinion {
        let tab = Tab { session: self, meter: Meter::default() };
        let (session, asked, marked) = (Arc::clone(self), Arc::clone(&case), Arc::clone(&case));
        let lay_out = move || {
            let request = request::request(&asked, code_changed);
            let history =
                session.state.lock().transcript.history_before(Arc::clone(&request), &asked.settings().policy.context);
            request::prompt(&asked, &history, &request)
        };
        let review = async {
            let job = Job {
                prompt: off_thread(lay_out).await,
                settings: &case.settings().reviewer,
                session_route: case.scene.route.as_ref(),
                machine: &case.regime.machine,
                workspace: &case.scene.workspace,
                deadline,
                meter: &tab.meter,
            };
            self.engine.reviewer.review(job).await
        };
        let mark = off_thread(move || {
            reusable_tasks(&marked).and_then(|_| patience::limited(&marked.scene.workspace, Watermark::take))
        });
        let (review, watermark) = tokio::join!(review, mark);
        Opinion { review, usage: tab.meter.total(), watermark, case }
    }

    /// The reviewer's own answer, with no local step before or after it. For measuring a reviewer.
    /// `None` while there are no valid settings.
    pub async fn ask_reviewer(self: &Arc<Self>, call: Call, scene: Scene) -> Option<(Review, Usage)> {
        let (session, regime) = (Arc::clone(self), self.engine.regime().ok()?);
        let deadline = regime.deadline(Instant::now());
        let case = off_thread(move || session.examine(Arc::new(call), Arc::new(scene), regime, Asker::Sandbox)).await;
        let opinion = self.review(Question { case: Arc::new(case), code_changed: false }, deadline).await;
        Some((opinion.review, opinion.usage))
    }
}
