//! Runs the jobs of a plan on all threads, and hands their results back in order.
//!
//! This thread lists the jobs and takes the results. It never waits for a worker without a clock, so
//! it can report what is certified even while one is stuck in a single long operation.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::axis::too_many_rows;
use super::gaps::Gaps;
use super::job::{Job, Point, Sheet};
use super::plan::Plan;
use super::points::Points;
use super::progress::Progress;
use super::stop;
use crate::report::Leftover;
use crate::{Error, Result, interrupt, limits};

/// Jobs in one task, at most.
const CHUNK: u64 = 64;
/// Tasks that each thread may be ahead of the output, so that one slow job holds up no other.
const AHEAD: usize = 32;
/// And jobs, which keeps a long table within the processor's caches.
const JOBS_AHEAD: usize = 512;
pub const TICK: Duration = Duration::from_millis(100);

/// What the taker of a result wants next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Continue,
    /// Continue without a progress bar, since output is appearing on the terminal.
    Showing,
    Stop,
}

/// What a run has to say besides its results.
pub struct Ending {
    /// The jobs that a timeout or Ctrl-C kept from finishing.
    pub left: Vec<Leftover>,
    /// About points that were skipped.
    pub note: Option<String>,
    /// Whether the taker stopped the run before its last result.
    pub is_cut_short: bool,
}

pub fn bug() -> Error {
    Error::input("kjump has a bug and cannot go on: please report this command")
}

type Work<T, R> = Arc<dyn Fn(&Job<T>) -> Result<R> + Send + Sync>;

struct Chunk<T, R> {
    jobs: Vec<Job<T>>,
    /// The results of the first jobs.
    results: Mutex<Vec<Result<R>>>,
}

enum Pending<T, R> {
    Running(Arc<Chunk<T, R>>, Receiver<()>),
    /// A grid could not be counted.
    Failed(Error),
    /// The rest of a sheet, from some point on, was never started.
    Dropped(Arc<Sheet<T>>, Option<Point>),
}

struct Run<'a, T, R> {
    work: Work<T, R>,
    take: &'a mut dyn FnMut(R) -> Result<Flow>,
    queue: VecDeque<Pending<T, R>>,
    progress: Progress,
    gaps: Gaps<T>,
    taken: u64,
    /// The first point at which the law is not valid, and how many there were.
    skipped: Option<(Error, u64)>,
    flow: Flow,
    is_cut_short: bool,
}

impl<T: Send + Sync + 'static> Plan<T> {
    /// Calls `work` on every job in parallel, and `take` on the results in the order of the jobs.
    ///
    /// Jobs at which the law is not valid are skipped, unless that leaves none. Any other error ends
    /// the run: it is the first in the order of the jobs, on any number of threads.
    pub fn run<R: Send + 'static>(
        &self,
        work: impl Fn(&Job<T>) -> Result<R> + Send + Sync + 'static,
        mut take: impl FnMut(R) -> Result<Flow>,
    ) -> Result<Ending> {
        let mut run = Run {
            work: Arc::new(work),
            take: &mut take,
            queue: VecDeque::new(),
            progress: Progress::new(self.size),
            gaps: Gaps::new(),
            taken: 0,
            skipped: None,
            flow: Flow::Continue,
            is_cut_short: false,
        };
        let threads = rayon::current_num_threads();
        // A job holds its memory until its result is taken, and one task is beyond the window.
        let room = (limits::JOB_BYTES / self.job_bytes()).max(1) as usize;
        let chunk = (self.size / (2 * AHEAD * threads) as u64).clamp(1, CHUNK) as usize;
        let chunk = chunk.min(room.div_ceil(2 * threads));
        let window = (AHEAD.min(JOBS_AHEAD / chunk) * threads).min(room / chunk - 1);
        for sheet in &self.sheets {
            run.submit(sheet, chunk, window)?;
        }
        run.drain(0)?;
        run.ending()
    }
}

impl<T: Send + Sync + 'static, R: Send + 'static> Run<'_, T, R> {
    fn submit(&mut self, sheet: &Arc<Sheet<T>>, chunk: usize, window: usize) -> Result<()> {
        if interrupt::requested() {
            self.queue.push_back(Pending::Dropped(sheet.clone(), None));
            return Ok(());
        }
        let mut jobs = Vec::new();
        for point in Points::new(&sheet.question) {
            if self.flow == Flow::Stop {
                self.is_cut_short = true;
                return Ok(());
            }
            let sheet = sheet.clone();
            match point {
                _ if interrupt::requested() => {
                    self.spawn(&mut jobs);
                    self.queue.push_back(Pending::Dropped(sheet, point.ok()));
                    break;
                }
                Ok(point) => jobs.push(Job { sheet, point }),
                Err(error) => {
                    self.spawn(&mut jobs);
                    self.queue.push_back(Pending::Failed(error));
                }
            }
            if jobs.len() == chunk {
                self.spawn(&mut jobs);
            }
            self.drain(window)?;
        }
        self.spawn(&mut jobs);
        Ok(())
    }

    /// Starts `jobs` as one task, and empties the list.
    fn spawn(&mut self, jobs: &mut Vec<Job<T>>) {
        if jobs.is_empty() {
            return;
        }
        let chunk = Arc::new(Chunk {
            results: Mutex::new(Vec::with_capacity(jobs.len())),
            jobs: std::mem::take(jobs),
        });
        let (done, receiver) = mpsc::sync_channel(1);
        self.queue
            .push_back(Pending::Running(chunk.clone(), receiver));
        let work = self.work.clone();
        rayon::spawn_fifo(move || {
            for job in chunk.jobs.iter().take_while(|_| !interrupt::requested()) {
                let result = work(job).map_err(|error| job.question().locate(error, &job.point));
                let results = chunk.results.lock();
                results.unwrap_or_else(PoisonError::into_inner).push(result);
            }
            drop(chunk); // so that the thread that allocated the jobs frees them
            let _ = done.send(());
        });
    }

    /// Takes results until at most `len` tasks are pending.
    fn drain(&mut self, len: usize) -> Result<()> {
        while self.queue.len() > len
            && let Some(pending) = self.queue.pop_front()
        {
            match pending {
                _ if self.flow == Flow::Stop => self.is_cut_short = true,
                Pending::Running(chunk, done) => {
                    self.wait(&done)?;
                    stop::patiently(|| self.collect(&chunk))?;
                }
                Pending::Failed(error) => self.accept(Err(error))?,
                Pending::Dropped(sheet, first) => self.gaps.add(&sheet, first, None),
            }
        }
        Ok(())
    }

    fn wait(&mut self, done: &Receiver<()>) -> Result<()> {
        while !stop::is_overdue() {
            match done.recv_timeout(TICK) {
                Ok(()) => break,
                Err(RecvTimeoutError::Timeout) => self.progress.advance(0),
                Err(RecvTimeoutError::Disconnected) => return Err(bug()),
            }
        }
        Ok(())
    }

    fn collect(&mut self, chunk: &Chunk<T, R>) -> Result<()> {
        let results = std::mem::take(&mut *chunk.results.lock().map_err(|_| bug())?);
        let unfinished = chunk.jobs.get(results.len()..).unwrap_or_default();
        self.progress.advance(results.len() as u64);
        for result in results {
            self.accept(result)?;
        }
        if let (Some(first), Some(last)) = (unfinished.first(), unfinished.last()) {
            let [from, to] = [first, last].map(|job| Some(job.point.clone()));
            self.gaps.add(&first.sheet, from, to);
        }
        Ok(())
    }

    fn accept(&mut self, result: Result<R>) -> Result<()> {
        self.gaps.close();
        match result {
            _ if self.flow == Flow::Stop => self.is_cut_short = true,
            Ok(_) if self.taken >= limits::ROWS => return Err(too_many_rows()),
            Ok(value) => {
                self.taken += 1;
                self.flow = (self.take)(value)?;
                if self.flow == Flow::Showing {
                    self.progress.hide();
                }
            }
            Err(error) if error.is_without_law() => {
                self.skipped.get_or_insert((error, 0)).1 += 1;
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn ending(self) -> Result<Ending> {
        let left = self.gaps.leftovers();
        let is_empty = self.taken == 0 && left.is_empty();
        let note = match self.skipped {
            Some((error, _)) if is_empty => return Err(error),
            None if is_empty => {
                return Err(Error::input(
                    "the grid has no point: swap its ends, or turn its step towards its end",
                ));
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
