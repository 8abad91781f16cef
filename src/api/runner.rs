//! Runs the cases of a plan on all threads, and hands their results back in order.
//!
//! This thread lists the cases and takes the results. It never waits for a worker without a clock, so
//! it can report what is certified even while one is stuck in a single long operation.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::axis::too_many_rows;
use super::case::{Case, Leftover, Point, Sheet};
use super::gaps::Gaps;
use super::plan::{Outline, Plan, Work};
use super::points::Points;
use crate::kernel::{Error, Result, cancel};
use crate::limits;
use crate::search::Answer;

/// Cases in one task, at most.
const CHUNK: usize = 256;
/// A task has at most this share of what is left for each thread, so that all end at about the same time.
const SHARE: usize = 16;
/// Tasks that each thread may be ahead of the output, so that one slow case holds up no other.
const AHEAD: usize = 32;
/// And cases, which keeps a long table within the processor's caches.
const CASES_AHEAD: usize = 1024;
const TICK: Duration = Duration::from_millis(100);

/// After a cancellation, a case has this long to return what it has.
const GRACE: Duration = Duration::from_secs(2);

/// Every case of a plan with its answer, in order.
#[non_exhaustive]
pub struct Table<T> {
    /// Those at which the law is not valid are skipped.
    pub rows: Vec<(Case, Answer<T>)>,
    /// What became of the other cases.
    pub ending: Ending,
}

/// What a run has to say besides its answers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ending {
    /// The cases that a cancellation kept from finishing.
    pub left: Vec<Leftover>,
    /// About the cases that were skipped.
    pub note: Option<String>,
    /// Whether the taker stopped the run before its last answer.
    pub is_cut_short: bool,
}

/// The error for a state that no input should reach.
pub fn bug() -> Error {
    Error::input("kjump has a bug and cannot go on").hint("please report this command")
}

struct Chunk<R> {
    cases: Vec<Case>,
    /// The results of the first cases.
    results: Mutex<Vec<Result<R>>>,
}

enum Pending<R> {
    Running(Arc<Chunk<R>>, Receiver<()>),
    /// A grid could not be counted.
    Failed(Error),
    /// The rest of a sheet, from some point on, was never started.
    Dropped(Arc<Sheet>, Option<Point>),
}

struct Run<'a, R> {
    outline: &'a Outline,
    work: Work<R>,
    take: &'a mut dyn FnMut(R) -> Result<ControlFlow<()>>,
    queue: VecDeque<Pending<R>>,
    gaps: Gaps,
    started: u64,
    done: u64,
    taken: u64,
    /// The first point at which the law is not valid, and how many there were.
    skipped: Option<(Error, u64)>,
    is_stopped: Arc<AtomicBool>,
    is_cut_short: bool,
}

impl<T: Send + 'static> Plan<T> {
    /// Answers all the cases, and keeps the answers in memory.
    pub fn run(&self) -> Result<Table<T>> {
        let mut rows = Vec::new();
        let keep = |row| {
            rows.push(row);
            Ok(ControlFlow::Continue(()))
        };
        let ending = self.stream(|case, answer| Ok((case.clone(), answer)), keep)?;
        Ok(Table { rows, ending })
    }

    /// Answers the cases in parallel, and calls `map` on each answer there. `take` gets the results on
    /// this thread, in the order of the cases.
    ///
    /// Cases at which the law is not valid are skipped, unless that leaves none. Any other error ends
    /// the run: it is the first in the order of the cases, on any number of threads.
    pub fn stream<R: Send + 'static>(
        &self,
        map: impl Fn(&Case, Answer<T>) -> Result<R> + Send + Sync + 'static,
        mut take: impl FnMut(R) -> Result<ControlFlow<()>>,
    ) -> Result<Ending> {
        let (outline, work) = (&self.outline, self.work.clone());
        let run = Run {
            outline,
            work: Arc::new(move |case| map(case, work(case)?)),
            take: &mut take,
            queue: VecDeque::new(),
            gaps: Gaps::default(),
            started: 0,
            done: 0,
            taken: 0,
            skipped: None,
            is_stopped: Arc::default(),
            is_cut_short: false,
        };
        outline.call.cancel.govern(|| run.all())
    }
}

/// Work that is still queued when a run ends is not started.
impl<R> Drop for Run<'_, R> {
    fn drop(&mut self) {
        self.is_stopped.store(true, Relaxed);
    }
}

impl<R: Send + 'static> Run<'_, R> {
    fn all(mut self) -> Result<Ending> {
        for sheet in &self.outline.sheets {
            self.submit(sheet)?;
        }
        self.drain(0)?;
        self.ending()
    }

    /// The cases for the next task, and the tasks that may be pending.
    fn pace(&self) -> (usize, usize) {
        let (outline, threads) = (self.outline, self.outline.call.threads());
        // A case holds its memory until its result is taken, and one task is beyond the window.
        let room = (limits::CASE_BYTES / outline.case_bytes()).max(1) as usize;
        let share = |cases: u64| cases as usize / (SHARE * threads);
        let most = share(outline.size).clamp(1, CHUNK.min(room.div_ceil(2 * threads)));
        // The size may be an estimate, and too low.
        let chunk = share(outline.size.abs_diff(self.started)).clamp(most.div_ceil(8), most);
        let window = AHEAD.min(CASES_AHEAD / chunk) * threads;
        (chunk, window.min(room / most - 1))
    }

    fn advance(&mut self, cases: usize) {
        self.done += cases as u64;
        (self.outline.progress.iter()).for_each(|show| show(self.done, self.outline.size));
    }

    fn submit(&mut self, sheet: &Arc<Sheet>) -> Result<()> {
        if cancel::requested() {
            self.queue.push_back(Pending::Dropped(sheet.clone(), None));
            return Ok(());
        }
        let (mut cases, mut chunk, mut window) = (Vec::new(), 0, 0);
        for point in Points::new(sheet) {
            if self.is_stopped.load(Relaxed) {
                self.is_cut_short = true;
                return Ok(());
            }
            if cases.is_empty() {
                (chunk, window) = self.pace();
            }
            let sheet = sheet.clone();
            match point {
                _ if cancel::requested() => {
                    self.spawn(&mut cases);
                    self.queue.push_back(Pending::Dropped(sheet, point.ok()));
                    break;
                }
                Ok(point) => cases.push(Case { sheet, point }),
                Err(error) => {
                    self.spawn(&mut cases);
                    self.queue.push_back(Pending::Failed(error));
                }
            }
            if cases.len() == chunk {
                self.spawn(&mut cases);
            }
            self.drain(window)?;
        }
        self.spawn(&mut cases);
        Ok(())
    }

    /// Starts `cases` as one task, and empties the list.
    fn spawn(&mut self, cases: &mut Vec<Case>) {
        if cases.is_empty() {
            return;
        }
        self.started += cases.len() as u64;
        let chunk = Arc::new(Chunk {
            results: Mutex::new(Vec::with_capacity(cases.len())),
            cases: std::mem::take(cases),
        });
        let (done, receiver) = mpsc::sync_channel(1);
        self.queue
            .push_back(Pending::Running(chunk.clone(), receiver));
        let (work, is_stopped) = (self.work.clone(), self.is_stopped.clone());
        self.outline.call.spawn(move || {
            let goes_on = |_: &&Case| !cancel::requested() && !is_stopped.load(Relaxed);
            for case in chunk.cases.iter().take_while(goes_on) {
                let result = work(case).map_err(|error| case.sheet.locate(error, &case.point));
                let results = chunk.results.lock();
                results.unwrap_or_else(PoisonError::into_inner).push(result);
            }
            drop(chunk); // so that the thread that allocated the cases frees them
            let _ = done.send(());
        });
    }

    /// Takes results until at most `len` tasks are pending.
    fn drain(&mut self, len: usize) -> Result<()> {
        while self.queue.len() > len
            && let Some(pending) = self.queue.pop_front()
        {
            match pending {
                _ if self.is_stopped.load(Relaxed) => self.is_cut_short = true,
                Pending::Running(chunk, done) => {
                    self.wait(&done)?;
                    self.collect(&chunk)?;
                }
                Pending::Failed(error) => self.accept(Err(error))?,
                Pending::Dropped(sheet, first) => self.gaps.add(&sheet, first, None),
            }
        }
        Ok(())
    }

    fn wait(&mut self, done: &Receiver<()>) -> Result<()> {
        let cancel = &self.outline.call.cancel;
        while cancel.since().is_none_or(|at| at.elapsed() <= GRACE) {
            match done.recv_timeout(TICK) {
                Ok(()) => break,
                Err(RecvTimeoutError::Timeout) => self.advance(0),
                Err(RecvTimeoutError::Disconnected) => return Err(bug()),
            }
        }
        Ok(())
    }

    fn collect(&mut self, chunk: &Chunk<R>) -> Result<()> {
        let results = std::mem::take(&mut *chunk.results.lock().map_err(|_| bug())?);
        let unfinished = chunk.cases.get(results.len()..).unwrap_or_default();
        self.advance(results.len());
        for result in results {
            self.accept(result)?;
        }
        if let (Some(first), Some(last)) = (unfinished.first(), unfinished.last()) {
            let [from, to] = [first, last].map(|case| Some(case.point.clone()));
            self.gaps.add(&first.sheet, from, to);
        }
        Ok(())
    }

    fn accept(&mut self, result: Result<R>) -> Result<()> {
        self.gaps.close();
        match result {
            _ if self.is_stopped.load(Relaxed) => self.is_cut_short = true,
            Ok(_) if self.taken >= limits::ROWS => return Err(too_many_rows()),
            Ok(value) => {
                self.taken += 1;
                if (self.take)(value)?.is_break() {
                    self.is_stopped.store(true, Relaxed);
                }
            }
            Err(error) if error.is_without_law() => {
                self.skipped.get_or_insert((error, 0)).1 += 1;
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn ending(&mut self) -> Result<Ending> {
        let left = self.gaps.leftovers();
        let is_empty = self.taken == 0 && left.is_empty();
        let note = match self.skipped.take() {
            Some((error, _)) if is_empty => return Err(error),
            None if is_empty => {
                return Err(Error::input("the grid has no point")
                    .hint("swap its ends, or turn its step towards its end"));
            }
            None => None,
            Some((error, 1)) => Some(format!("skipped a row where the law is not valid: {error}")),
            Some((error, n)) => Some(format!(
                "skipped {n} rows where the law is not valid, the first {error}"
            )),
        };
        let is_cut_short = self.is_cut_short;
        Ok(Ending {
            left,
            note,
            is_cut_short,
        })
    }
}
