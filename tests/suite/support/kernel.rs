//! Runs something as on a kernel, or in a container, that lacks a system call.

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

/// The filter holds for one thread, and for what that starts.
pub fn without_call<T: Send>(call: i64, work: impl FnOnce() -> T + Send) -> T {
    let (absent, machine) =
        (SeccompAction::Errno(nix::libc::ENOSYS as u32), std::env::consts::ARCH.try_into().unwrap());
    let filter = SeccompFilter::new([(call, Vec::new())].into(), SeccompAction::Allow, absent, machine).unwrap();
    let run = || {
        seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
        work()
    };
    std::thread::scope(|scope| scope.spawn(run).join().unwrap())
}
