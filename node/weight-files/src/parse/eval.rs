//! Evaluates a weight function's body to a formula.
//!
//! A plain number is a formula with only a time, as it was when `Weight` was `u64`.

use super::{
    arithmetic::{add_formulas, create_constant, fold_constants, from_parts, multiply_formulas},
    error::EvaluationError,
};
use quote::ToTokens;
use std::{cell::Cell, collections::HashMap};
use syn::{
    BinOp, Block, Expr, ExprCall, ExprMethodCall, FnArg, Lit, Pat, Path, Signature, Stmt, Type,
};
use weighbridge_model::{Formula, Linear, limits::MAX_COMPONENTS};

/// The maximum steps for one function, which bounds recursion. A generated one takes under 200.
const MAX_STEP_COUNT: usize = 5_000;
/// A file's step budget is its size in bytes plus this count.
const EXTRA_STEP_COUNT: usize = 20 * MAX_STEP_COUNT;
const INTEGERS: &[&str] = &["u8", "u16", "u32", "u64", "u128", "usize"];

type Evaluation = Result<Formula, EvaluationError>;
type Locals = HashMap<String, Formula>;

/// The definitions of one file that its functions may refer to.
pub struct Scope<'a> {
    pub constants: HashMap<String, Expr>,
    /// By the type that they are implemented for, and by name.
    pub functions: HashMap<(String, String), (&'a Signature, &'a Block)>,
    /// The remaining step budget of the whole file.
    remaining_steps: Cell<usize>,
}

impl Scope<'_> {
    pub fn from_file_size(bytes: usize) -> Self {
        let remaining_steps = Cell::new(bytes + EXTRA_STEP_COUNT);
        Self { constants: HashMap::new(), functions: HashMap::new(), remaining_steps }
    }
}

pub struct Evaluator<'a> {
    scope: &'a Scope<'a>,
    owner: &'a str,
    steps: usize,
}

pub fn is_named(ty: &Type, names: &[&str]) -> bool {
    let Type::Path(ty) = ty else { return false };
    ty.path.segments.last().is_some_and(|last| names.iter().any(|name| last.ident == name))
}

/// For each argument that is an integer, its identifier and the name of its component.
pub fn parse_parameters(signature: &Signature) -> impl Iterator<Item = Option<(String, String)>> {
    signature.inputs.iter().map(|argument| match argument {
        FnArg::Typed(argument) if is_named(&argument.ty, INTEGERS) => {
            let identifier = get_identifier(&argument.pat)?;
            let name = identifier.trim_start_matches('_').to_string();
            Some((identifier, name))
        }
        _ => None,
    })
}

fn get_identifier(pattern: &Pat) -> Option<String> {
    match pattern {
        Pat::Ident(pattern) => Some(pattern.ident.to_string()),
        Pat::Type(pattern) => get_identifier(&pattern.pat),
        _ => None,
    }
}

/// A path's last two segments.
fn get_last_segments(path: &Path) -> (String, String) {
    let mut names = path.segments.iter().rev().map(|segment| segment.ident.to_string());
    let last = names.next().unwrap_or_default();
    (names.next().unwrap_or_default(), last)
}

impl<'a> Evaluator<'a> {
    pub fn new(scope: &'a Scope<'a>, owner: &'a str) -> Self {
        Self { scope, owner, steps: 0 }
    }

    pub fn evaluate_function(&mut self, signature: &Signature, block: &Block) -> Evaluation {
        if parse_parameters(signature).flatten().count() > MAX_COMPONENTS {
            return Err(EvaluationError::TooManyComponents { limit: MAX_COMPONENTS });
        }
        let variable = |(identifier, name)| {
            let time = Linear { base: 0, slopes: [(name, 1)].into() };
            (identifier, Formula { time, ..Formula::default() })
        };
        self.evaluate_block(block, parse_parameters(signature).flatten().map(variable).collect())
    }

    pub fn evaluate_constant(&mut self, value: &Expr) -> Evaluation {
        self.evaluate_expression(value, &Locals::new())
    }

    fn take_steps(&mut self, steps: usize) -> Result<(), EvaluationError> {
        self.steps += steps;
        if self.steps > MAX_STEP_COUNT {
            return Err(EvaluationError::TooManySteps { limit: MAX_STEP_COUNT });
        }
        let left = self.scope.remaining_steps.get().checked_sub(steps);
        self.scope.remaining_steps.set(left.ok_or(EvaluationError::FileStepsExhausted)?);
        Ok(())
    }

    fn evaluate_block(&mut self, block: &Block, mut locals: Locals) -> Evaluation {
        self.take_steps(block.stmts.len() + locals.len())?;
        for (index, statement) in block.stmts.iter().enumerate() {
            let is_last = index + 1 == block.stmts.len();
            match statement {
                Stmt::Local(local) => {
                    let binding = get_identifier(&local.pat).zip(local.init.as_ref());
                    let (name, init) = binding.ok_or(EvaluationError::UnsupportedLet)?;
                    let value = self.evaluate_expression(&init.expr, &locals)?;
                    locals.insert(name, value);
                }
                Stmt::Expr(value, _) if is_last => return self.evaluate_expression(value, &locals),
                Stmt::Item(syn::Item::Use(_)) => {}
                _ => break,
            }
        }
        Err(EvaluationError::UnsupportedStatement)
    }

    fn evaluate_expression(&mut self, expression: &Expr, locals: &Locals) -> Evaluation {
        self.take_steps(1)?;
        match expression {
            Expr::Lit(literal) => match &literal.lit {
                Lit::Int(int) => int
                    .base10_parse()
                    .map(create_constant)
                    .map_err(|_| EvaluationError::IntegerOverflow),
                _ => Err(EvaluationError::NonIntegerLiteral),
            },
            Expr::Paren(inner) => self.evaluate_expression(&inner.expr, locals),
            Expr::Cast(inner) => self.evaluate_expression(&inner.expr, locals),
            Expr::Return(syn::ExprReturn { expr: Some(value), .. }) => {
                self.evaluate_expression(value, locals)
            }
            Expr::Block(inner) => self.evaluate_block(&inner.block, locals.clone()),
            Expr::Path(path) => self.evaluate_path(&path.path, locals),
            Expr::Call(call) => self.evaluate_call(call, locals),
            Expr::MethodCall(call) => self.evaluate_method(call, locals),
            Expr::Binary(binary) => {
                let left = self.evaluate_expression(&binary.left, locals)?;
                let right = self.evaluate_expression(&binary.right, locals)?;
                match binary.op {
                    BinOp::Add(_) => Ok(add_formulas(&left, &right)),
                    BinOp::Mul(_) => multiply_formulas(&left, &right),
                    BinOp::Sub(_) => fold_constants("sub", &left, &right),
                    BinOp::Div(_) => fold_constants("div", &left, &right),
                    other => Err(EvaluationError::UnsupportedOperator {
                        operator: other.to_token_stream().to_string(),
                    }),
                }
            }
            Expr::If(_) | Expr::Match(_) => Err(EvaluationError::Branch),
            Expr::Macro(_) => Err(EvaluationError::MacroExpression),
            _ => Err(EvaluationError::UnsupportedExpression),
        }
    }

    fn evaluate_path(&mut self, path: &Path, locals: &Locals) -> Evaluation {
        let (owner, name) = get_last_segments(path);
        if let Some(local) = locals.get(&name).filter(|_| owner.is_empty()) {
            return Ok(local.clone());
        }
        let sdk = name.strip_prefix("WEIGHT_").map(|name| name.trim_start_matches("REF_TIME_"));
        Ok(match (owner.as_str(), sdk.unwrap_or(&name)) {
            ("Weight", "MAX") => {
                Formula { proof: create_constant(u64::MAX).time, ..create_constant(u64::MAX) }
            }
            ("u64", "MAX") => create_constant(u64::MAX),
            ("u32", "MAX") => create_constant(u32::MAX.into()),
            _ if self.scope.constants.contains_key(&name) => {
                let scope = self.scope;
                return self.evaluate_constant(&scope.constants[&name]);
            }
            (_, "PER_NANOS") => create_constant(1_000),
            (_, "PER_MICROS") => create_constant(1_000_000),
            (_, "PER_MILLIS") => create_constant(1_000_000_000),
            (_, "PER_SECOND") => create_constant(1_000_000_000_000),
            (_, "PROOF_SIZE_PER_KB") => create_constant(1 << 10),
            (_, "PROOF_SIZE_PER_MB") => create_constant(1 << 20),
            _ => return Err(EvaluationError::UnknownConstant { name }),
        })
    }

    fn evaluate_arguments<'e>(
        &mut self,
        arguments: impl IntoIterator<Item = &'e Expr>,
        locals: &Locals,
    ) -> Result<Vec<Formula>, EvaluationError> {
        arguments.into_iter().map(|argument| self.evaluate_expression(argument, locals)).collect()
    }

    fn evaluate_call(&mut self, call: &ExprCall, locals: &Locals) -> Evaluation {
        let Expr::Path(function) = &*call.func else { return Err(EvaluationError::IndirectCall) };
        let (owner, name) = get_last_segments(&function.path);
        let scope = self.scope;
        let key = (if owner == "Self" { self.owner.into() } else { owner.clone() }, name.clone());
        let local_function = scope.functions.get(&key).filter(|_| function.qself.is_none());
        if let Some((signature, block)) = local_function {
            let bound =
                parse_parameters(signature).zip(self.evaluate_arguments(&call.args, locals)?);
            let bound = bound.filter_map(|(parameter, value)| Some((parameter?.0, value)));
            return self.evaluate_block(block, bound.collect());
        }
        if let Some(value) = scope.constants.get(&owner).filter(|_| name == "get") {
            return self.evaluate_constant(value);
        }
        if owner != "Weight" && !INTEGERS.contains(&owner.as_str()) {
            return Err(match owner.as_str() {
                "" | "Self" => EvaluationError::UnknownFunction { name },
                _ => EvaluationError::UnknownType { owner },
            });
        }
        let zero = create_constant(0);
        match (name.as_str(), &self.evaluate_arguments(&call.args, locals)?[..]) {
            ("from_parts", [time, proof]) => from_parts(time, proof),
            ("from_ref_time" | "from", [time]) => from_parts(time, &zero),
            ("from_proof_size", [proof]) => from_parts(&zero, proof),
            ("from_all", [both]) => from_parts(both, both),
            ("zero" | "default", []) => Ok(zero),
            ("max_value", []) if owner != "u32" => Ok(create_constant(u64::MAX)),
            _ => Err(EvaluationError::UnsupportedFunction { owner, name }),
        }
    }

    fn evaluate_method(&mut self, call: &ExprMethodCall, locals: &Locals) -> Evaluation {
        let (name, zero) = (call.method.to_string(), create_constant(0));
        if matches!(name.as_str(), "reads" | "writes" | "reads_writes") {
            let counts = match (name.as_str(), &self.evaluate_arguments(&call.args, locals)?[..]) {
                ("reads", [reads]) => from_parts(reads, &zero),
                ("writes", [writes]) => from_parts(&zero, writes),
                (_, [reads, writes]) => from_parts(reads, writes),
                _ => Err(EvaluationError::InvalidArguments { name }),
            }?;
            return Ok(Formula { reads: counts.time, writes: counts.proof, ..zero });
        }
        let known = ["add", "mul", "sub", "div", "min", "max", "into", "time", "size"];
        if !known.iter().any(|known| name.rsplit('_').next() == Some(known)) {
            return Err(EvaluationError::UnsupportedMethod { name });
        }
        let receiver = self.evaluate_expression(&call.receiver, locals)?;
        match (
            name.trim_start_matches("saturating_"),
            &self.evaluate_arguments(&call.args, locals)?[..],
        ) {
            ("into", []) => Ok(receiver),
            ("add" | "add_ref_time", [term]) => Ok(add_formulas(&receiver, term)),
            ("add_proof_size", [proof]) => Ok(add_formulas(&receiver, &from_parts(&zero, proof)?)),
            ("set_proof_size", [proof]) => {
                Ok(Formula { proof: from_parts(&zero, proof)?.proof, ..receiver })
            }
            ("mul", [factor]) => multiply_formulas(&receiver, factor),
            (operation @ ("sub" | "div" | "min" | "max"), [other]) => {
                fold_constants(operation, &receiver, other)
            }
            _ => Err(EvaluationError::UnsupportedMethod { name }),
        }
    }
}
