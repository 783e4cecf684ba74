//! libFuzzer's entry. It works in the current folder, whose name is the target's.
//!
//! A panic does not end the search, since one shallow fault would hide all others. The shortest input for each is kept.

use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};
use std::{env, fs, panic};

use libfuzzer_sys::{Corpus, fuzz_target};

use super::{TARGETS, Target};

static TARGET: OnceLock<&Target> = OnceLock::new();
static LAST_PANIC: Mutex<(PathBuf, String)> = Mutex::new((PathBuf::new(), String::new()));

fuzz_target!(init: prepare(), |bytes: &[u8]| -> Corpus { try_input(bytes) });

fn prepare() {
    let folder = env::current_dir().expect("the current folder exists");
    let target = TARGETS.iter().find(|target| folder.ends_with(target.name)).expect("the folder is named for a target");
    for (index, seed) in (TARGET.get_or_init(|| target).seeds)().into_iter().enumerate() {
        fs::write(format!("seeds/{index}"), seed).expect("`seeds` can be written");
    }
    panic::set_hook(Box::new(|panic| {
        let gist = panic.payload_as_str().and_then(|message| message.lines().next()).unwrap_or_default();
        let gist: Vec<&str> = gist.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty()).collect();
        let place = panic.location().map(|at| format!("{}-{}", at.file().rsplit('/').next().unwrap_or(""), at.line()));
        let name = format!("findings/{}-{:.60}", place.unwrap_or_default(), gist[..gist.len().min(8)].join("-"));
        *LAST_PANIC.lock().expect("there is one thread") = (name.into(), format!("{panic}\n"));
    }));
}

fn try_input(bytes: &[u8]) -> Corpus {
    let (Some(target), Ok(text)) = (TARGET.get(), str::from_utf8(bytes)) else { return Corpus::Reject };
    if panic::catch_unwind(|| (target.check)(text)).is_err() {
        let (path, message) = &*LAST_PANIC.lock().expect("there is one thread");
        if fs::metadata(path).ok().is_none_or(|known| known.len() > text.len() as u64) {
            fs::write(path, text).expect("`findings` can be written");
            fs::write(path.with_added_extension("why"), message).expect("`findings` can be written");
        }
    }
    Corpus::Keep
}
