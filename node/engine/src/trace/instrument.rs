//! Rewrites wasm to count its instructions, and to report the count before each host call.

use crate::{Error, Result};
use wasm_instrument::{
    gas_metering::{self, ConstantCostRules, host_function::Injector},
    parity_wasm::{
        self, builder,
        elements::{
            External, Func, FuncBody, Instruction, Instructions, Internal, Module, Type, ValueType,
        },
    },
};

/// A report is the count, shifted by this much, and the index of the import about to be called.
pub const INDEX_BITS: u32 = 16;

pub fn instrument_wasm(wasm: &[u8]) -> Result<Vec<u8>> {
    let module: Module = parse_module(wasm)?;
    let report = list_imports(&module).len() as u32;
    if report >= 1 << INDEX_BITS {
        return Err(Error::TooManyImports { count: report, limit: (1 << INDEX_BITS) - 1 });
    }
    let counter = module.globals_space() as u32;

    // The library adds the import, and calls it with the length of each basic block.
    let injector = Injector::new("env", "ext_observer_report_version_1");
    let metered = gas_metering::inject(module, injector, &ConstantCostRules::new(1, 0, 0))
        .map_err(|_| Error::InjectCounters)?;
    let global = builder::global().with_type(ValueType::I64).mutable();
    let mut module = builder::from_module(metered)
        .with_global(global.init_expr(Instruction::I64Const(0)).build())
        .build();

    for body in module.code_section_mut().ok_or(Error::InjectCounters)?.bodies_mut() {
        let code = body.code_mut().elements_mut();
        *code = inline_counters(std::mem::take(code), report, counter);
    }
    wrap_block_execution(&mut module, report, counter);
    parity_wasm::serialize(module).map_err(Error::RewriteWasm)
}

fn parse_module(wasm: &[u8]) -> Result<Module> {
    parity_wasm::deserialize_buffer(wasm).map_err(Error::RewriteWasm)
}

/// Makes `Core_execute_block` report on entry and on return, so that the instructions before its
/// first host call and after its last are counted too. `None` if the runtime lacks that export.
fn wrap_block_execution(module: &mut Module, report: u32, counter: u32) -> Option<()> {
    use Instruction::{Call, End, GetGlobal, GetLocal, I64Const, I64Shl};
    let (import_count, wrapper_index) =
        (list_imports(module).len(), module.functions_space() as u32);
    let exports = module.export_section()?.entries();
    let export_index = exports.iter().position(|it| it.field() == "Core_execute_block")?;
    let Internal::Function(original) = *exports[export_index].internal() else { return None };
    let functions = module.function_section()?.entries();
    let type_index = functions.get((original as usize).checked_sub(import_count)?)?.type_ref();
    let Type::Function(signature) = module.type_section()?.types().get(type_index as usize)?;

    let report_count = [GetGlobal(counter), I64Const(INDEX_BITS.into()), I64Shl, Call(report)];
    let arguments: Vec<_> = (0..signature.params().len() as u32).map(GetLocal).collect();
    let code = [&report_count[..], &arguments, &[Call(original)], &report_count, &[End]].concat();
    module
        .code_section_mut()?
        .bodies_mut()
        .push(FuncBody::new(Vec::new(), Instructions::new(code)));
    module.function_section_mut()?.entries_mut().push(Func::new(type_index));
    *module.export_section_mut()?.entries_mut()[export_index].internal_mut() =
        Internal::Function(wrapper_index);
    Some(())
}

/// A host call for each block would be a hundred times slower than adding to a global.
fn inline_counters(code: Vec<Instruction>, report: u32, counter: u32) -> Vec<Instruction> {
    use Instruction::{Call, GetGlobal, I64Add, I64Const, I64Or, I64Shl, SetGlobal};
    let mut counted = Vec::with_capacity(code.len() * 2);
    for instruction in code {
        match instruction {
            Call(callee) if callee == report => {
                counted.extend([GetGlobal(counter), I64Add, SetGlobal(counter)]);
            }
            Call(import) if import < report => counted.extend([
                GetGlobal(counter),
                I64Const(INDEX_BITS.into()),
                I64Shl,
                I64Const(import.into()),
                I64Or,
                Call(report),
                Call(import),
            ]),
            other => counted.push(other),
        }
    }
    counted
}

/// The imported functions by index, without the prefix that all their names have.
fn list_imports(module: &Module) -> Vec<String> {
    let entries = module.import_section().map(|section| section.entries()).unwrap_or_default();
    entries
        .iter()
        .filter(|entry| matches!(entry.external(), External::Function(_)))
        .map(|entry| entry.field().trim_start_matches("ext_").to_owned())
        .collect()
}

pub fn list_import_names(wasm: &[u8]) -> Result<Vec<String>> {
    Ok(list_imports(&parse_module(wasm)?))
}
