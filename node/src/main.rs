//! The `weighbridge-node` binary.

/// The allocator that validators use. The system allocator can defer the cost of freeing a setup's
/// memory into the timed part.
#[global_allocator]
static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

fn main() -> std::process::ExitCode {
    weighbridge_node::run()
}
