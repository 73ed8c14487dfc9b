//! Keeps each scene's changes from one run to the next, under the digest of the scene's files.
//!
//! Two open copies need no lock. A record is never overwritten: a copy stores all that it knows under a new key, and
//! only then removes the records that the new one includes. Opening a scene merges whatever records it has.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::history::{Change, Log, Motion};
use super::platform::Store;
use super::source::digest;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    /// When it was stored, as a stamp of the log.
    pub(super) stamp: u64,
    pub(super) log: Log,
    /// Where the bodies had got to.
    pub(super) motions: Vec<Motion>,
    /// How far the view box had been moved in x and z.
    pub(super) view_box: [i32; 2],
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    record: T,
}

const VERSION: u32 = 1;

impl Record {
    fn parse(text: &[u8]) -> Result<Self> {
        let Stored::<serde_json::Value> { version, record } = serde_json::from_slice(text)?;
        ensure!(
            version == VERSION,
            "they are of version {version}, and this demo reads version {VERSION}"
        );
        Ok(serde_json::from_value(record)?)
    }

    /// All the steps that any of `records` has and none has undone. A restart clears only what its own copy had seen.
    fn merge(mut records: Vec<Self>) -> Self {
        let last_restart = |record: &Self| {
            record
                .log
                .done
                .iter()
                .rfind(|step| step.change == Change::Restart)
                .map(|step| step.stamp)
        };
        records.sort_by_key(|record| (last_restart(record), record.stamp));
        let mut merged = records.pop().unwrap_or_default();
        let mut seen: HashSet<_> = merged.log.done.iter().map(|step| step.stamp).collect();
        let mut others = Vec::new();
        for Self { log, motions, .. } in records {
            merged.log.dropped.extend(log.dropped);
            let count = others.len();
            others.extend(
                log.done
                    .into_iter()
                    .filter(|step| step.change != Change::Restart && seen.insert(step.stamp)),
            );
            // A later motion of a body overrides an earlier one, so these count only for the bodies that it alone has.
            if others.len() > count {
                merged.motions.splice(0..0, motions);
            }
        }
        others.sort_by_key(|step| step.stamp);
        merged.log.done.extend(others);
        let Log { done, dropped, .. } = &mut merged.log;
        done.retain(|step| !dropped.contains(&step.stamp));
        merged
    }
}

pub(super) struct Keeper {
    store: Store,
    /// By digest: the keys of the records that this copy's next one will include.
    included: HashMap<String, Vec<String>>,
    /// By digest: what the store has refused, which then lasts as long as the window.
    unstored: HashMap<String, Record>,
}

impl Keeper {
    pub(super) fn new(store: Store) -> Self {
        Self { store, included: HashMap::new(), unstored: HashMap::new() }
    }

    /// Says that this copy's next record of a scene will not include what is kept for it so far.
    pub(super) fn leave_alone(&mut self, scene: &str) {
        self.included.remove(scene);
    }

    pub(super) fn has_stored_all(&self) -> bool {
        self.unstored.is_empty()
    }

    /// What is kept for a scene, and why some of it cannot be read. That is left in the store.
    pub(super) fn fetch(&mut self, scene: &str) -> (Record, Option<anyhow::Error>) {
        let mut records: Vec<_> = self.unstored.get(scene).cloned().into_iter().collect();
        let (mut keys, mut failure) = (Vec::new(), None);
        for (key, text) in
            self.store.read(scene).map_err(|error| failure = Some(error)).unwrap_or_default()
        {
            match Record::parse(&text) {
                Ok(record) => {
                    records.push(record);
                    keys.push(key);
                }
                Err(error) => failure = Some(error.context(key)),
            }
        }
        self.included.insert(scene.to_owned(), keys);
        let failure = failure.map(|error| {
            error.context("Some changes that were kept for this scene cannot be read")
        });
        (Record::merge(records), failure)
    }

    /// Fails only the first time in a row that the store refuses a scene's record.
    pub(super) fn keep(&mut self, scene: &str, record: Record) -> Result<()> {
        let text = serde_json::to_string(&Stored { version: VERSION, record: &record })
            .context("cannot keep the changes")?;
        let key = format!("{scene}-{}.json", digest(Sha256::new_with_prefix(&text)));
        if let Err(error) = self.store.write(&key, &text) {
            return match self.unstored.insert(scene.to_owned(), record) {
                Some(_) => Ok(()),
                None => Err(anyhow!(
                    "Your changes cannot be kept: {error:#}. Use Save scene before you leave"
                )),
            };
        }
        self.unstored.remove(scene);
        let old = self.included.insert(scene.to_owned(), vec![key.clone()]);
        for old in old.iter().flatten().filter(|&old| *old != key) {
            // Another copy may have removed it. If it stays, it merges to no effect.
            _ = self.store.remove(old);
        }
        Ok(())
    }
}
