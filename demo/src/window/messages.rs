//! What the window has to tell.

use anyhow::Result;
use web_time::Instant;

#[derive(Debug)]
pub(super) struct Notice {
    pub(super) text: String,
    /// Whether it comes with a button that starts the scene afresh.
    pub(super) offers_restart: bool,
    /// When it was first on the screen.
    pub(super) shown_at: Option<Instant>,
}

#[derive(Debug, Default)]
pub(super) struct Messages {
    /// The last thing that went wrong, until it is dismissed or a scene loads.
    pub(super) error: Option<String>,
    pub(super) notice: Option<Notice>,
}

impl Messages {
    /// Shows a passing notice, or an error that stays.
    pub(super) fn report(&mut self, outcome: Result<String>) {
        match outcome {
            Ok(text) => self.notify(text),
            Err(error) => {
                log::warn!("{error:#}");
                self.error = Some(format!("{error:#}"));
            }
        }
    }

    pub(super) fn notify(&mut self, text: impl Into<String>) {
        let text = text.into();
        log::info!("{text}");
        self.notice = Some(Notice { text, offers_restart: false, shown_at: None });
    }

    pub(super) fn offer_restart(&mut self, text: &str) {
        self.notify(text);
        self.notice.iter_mut().for_each(|notice| notice.offers_restart = true);
    }
}
