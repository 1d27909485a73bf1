//! The command line: each command parses its arguments, calls one workflow and prints its result.

mod arguments;
mod cli;
mod commands;
mod error;
mod exit;
mod terminal;

pub use cli::{Command, run};
pub use exit::Exit;
pub use weighbridge_state::use_hasher;
