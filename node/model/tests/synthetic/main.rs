//! End-to-end tests of sampling and fitting, on synthetic costs and a simulated machine.

mod counts;
mod fake;
mod outcomes;
mod runs;
mod time;
