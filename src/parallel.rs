//! Spreads work over the cores, once it has proved to be worth a thread.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

/// Enough for code that is nested as deeply as the parser allows.
pub const STACK_BYTES: usize = 16 << 20;
/// Most lists are done sooner than this, and a pool's idle threads would cost those more than they save.
const ALONE_FOR: Duration = Duration::from_micros(400);

static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
/// In the whole process, so that work within work starts no more threads than there are cores.
static HELPERS: AtomicUsize = AtomicUsize::new(0);

/// The right to one more thread.
struct Seat;

impl Seat {
    fn take() -> Option<Self> {
        let one_more = |count: usize| (count + 1 < *CORES).then_some(count + 1);
        HELPERS.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_more).ok().map(|_| Self)
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        HELPERS.fetch_sub(1, Ordering::Relaxed);
    }
}

/// The results are in the order of the items.
pub fn map<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    let (start, mut results) = (Instant::now(), Vec::with_capacity(items.len()));
    while let Some(item) = items.get(results.len()) {
        if items.len() - results.len() > 1 && start.elapsed() > ALONE_FOR {
            results.extend(map_at_once(&items[results.len()..], &work));
        } else {
            results.push(work(item));
        }
    }
    results
}

/// For items of which even the first may take long.
pub fn map_at_once<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take_share = || -> Vec<(usize, R)> {
        let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indexes.map_while(|index| Some((index, work(items.get(index)?)))).collect()
    };
    let mut results = thread::scope(|scope| {
        // Where no thread can be started, this one does it all.
        let start = |seat: Seat| {
            let help = move || (take_share(), drop(seat)).0;
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, help).ok()
        };
        let helpers: Vec<_> = (1..items.len()).map_while(|_| start(Seat::take()?)).collect();
        let mut results = take_share();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn slow_work_keeps_its_order() {
        let items: Vec<u64> = (0..40).collect();
        let slowly = |item: &u64| {
            std::thread::sleep(super::ALONE_FOR * (*item as u32 % 3));
            *item
        };
        assert_eq!(super::map(&items, slowly), items);
    }
}
