//! Passes the runtime's log messages to the context.

use crate::context::Context;
use sp_core::{LogLevelFilter, RuntimeInterfaceLogLevel};
use sp_runtime_interface::{
    pass_by::{PassAs, PassFatPointerAndRead, ReturnAs},
    runtime_interface,
};

#[runtime_interface]
pub trait Logging {
    fn log(
        level: PassAs<RuntimeInterfaceLogLevel, u8>,
        target: PassFatPointerAndRead<&str>,
        message: PassFatPointerAndRead<&[u8]>,
    ) {
        if let Some(context) = Context::get_current() {
            context.log.record_message(level.into(), target, &String::from_utf8_lossy(message));
        }
    }

    fn max_level() -> ReturnAs<LogLevelFilter, u8> {
        // A validator logs at `info`, so formatting those messages is part of a call's cost.
        let level = Context::get_current().and_then(|context| context.log.get_max_level());
        level.unwrap_or(log::LevelFilter::Info).into()
    }
}
