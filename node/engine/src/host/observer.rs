//! The host functions of an instrumented runtime: the normal ones, wrapped to record each call.

use crate::{
    context::{Context, Phase},
    sync::lock,
};
use sp_runtime_interface::runtime_interface;
use sp_wasm_interface::{
    Function, FunctionContext, HostFunctionRegistry, Pointer, WordSize, wasmtime,
};
use std::{
    hash::{DefaultHasher, Hasher},
    marker::PhantomData,
    time::Instant,
};
use weighbridge_model::Nanos;

pub type HostFunctions<H> = (Observed<H>, observer::HostFunctions);

#[runtime_interface]
pub trait Observer {
    fn report(report: u64) {
        if let Some(context) = Context::get_current()
            && let Some(recorder) = &context.trace
        {
            lock(recorder).record_report(report, context.phase.get_phase() == Phase::Timed);
        }
    }
}

pub struct Observed<H>(PhantomData<H>);

impl<H: sp_wasm_interface::HostFunctions> sp_wasm_interface::HostFunctions for Observed<H> {
    fn host_functions() -> Vec<&'static dyn Function> {
        H::host_functions()
    }

    fn register_static<T: HostFunctionRegistry>(registry: &mut T) -> Result<(), T::Error> {
        H::register_static(&mut ObservingRegistry(registry))
    }
}

struct ObservingRegistry<'a, T>(&'a mut T);

impl<T: HostFunctionRegistry> HostFunctionRegistry for ObservingRegistry<'_, T> {
    type State = T::State;
    type Error = T::Error;
    type FunctionContext = T::FunctionContext;

    fn with_function_context<R>(
        caller: wasmtime::Caller<Self::State>,
        function: impl FnOnce(&mut dyn FunctionContext) -> R,
    ) -> R {
        T::with_function_context(caller, |context| {
            let (mut function, mut result) = (Some(function), None);
            observe_call(context, &mut |context| result = function.take().map(|it| it(context)));
            result.expect("`observe_call` calls the function once")
        })
    }

    fn register_static<Params, Results>(
        &mut self,
        name: &str,
        function: impl wasmtime::IntoFunc<Self::State, Params, Results>,
    ) -> Result<(), Self::Error> {
        self.0.register_static(name, function)
    }
}

/// Not generic, so that it is compiled once rather than for each host function.
fn observe_call(
    context: &mut dyn FunctionContext,
    function: &mut dyn FnMut(&mut dyn FunctionContext),
) {
    let timed_context = Context::get_current().filter(|it| it.phase.get_phase() == Phase::Timed);
    let Some(recorder) = timed_context.as_ref().and_then(|it| it.trace.as_ref()) else {
        return function(context);
    };
    let input = lock(recorder).is_current_import_pure().then(DefaultHasher::new);
    let clock_overhead = Instant::now().elapsed().into();
    let mut memory = MemoryObserver { context, bytes: 0, input, overhead: clock_overhead };
    let start = Instant::now();
    function(&mut memory);
    let time = Nanos(Nanos::from(start.elapsed()).0.saturating_sub(memory.overhead.0));
    lock(recorder).record_call(time, memory.bytes, memory.input.map(|input| input.finish()));
}

/// Counts the bytes that one host call reads from and writes to the runtime's memory.
struct MemoryObserver<'a> {
    context: &'a mut dyn FunctionContext,
    bytes: u64,
    input: Option<DefaultHasher>,
    /// The time spent on recording.
    overhead: Nanos,
}

impl FunctionContext for MemoryObserver<'_> {
    fn read_memory_into(&mut self, address: Pointer<u8>, into: &mut [u8]) -> Result<(), String> {
        self.context.read_memory_into(address, into)?;
        self.bytes += into.len() as u64;
        if let Some(input) = &mut self.input {
            let start = Instant::now();
            input.write(into);
            self.overhead.0 += Nanos::from(start.elapsed()).0;
        }
        Ok(())
    }

    fn write_memory(&mut self, address: Pointer<u8>, data: &[u8]) -> Result<(), String> {
        self.bytes += data.len() as u64;
        self.context.write_memory(address, data)
    }

    fn allocate_memory(&mut self, size: WordSize) -> Result<Pointer<u8>, String> {
        self.context.allocate_memory(size)
    }

    fn deallocate_memory(&mut self, pointer: Pointer<u8>) -> Result<(), String> {
        self.context.deallocate_memory(pointer)
    }

    fn register_panic_error_message(&mut self, message: &str) {
        self.context.register_panic_error_message(message);
    }
}
