//! A large stack for recursive parsers.

/// In bytes, sufficient for the parsers' nesting limits. Untouched pages use no memory.
const STACK_SIZE: usize = if cfg!(debug_assertions) { 256 << 20 } else { 64 << 20 };

/// Runs `work` on a thread whose stack is large enough for any accepted weight file or template.
pub fn run_with_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work);
        let result = thread.expect("the system can start a thread").join();
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
