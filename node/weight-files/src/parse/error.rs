//! The reasons why a file or a function has no formulas.

use crate::tokens::SourceError;

/// The reason why a file cannot be parsed.
#[derive(Debug, thiserror::Error)]
pub enum ParseError {
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error("line {line}: not Rust: {cause}")]
    Syntax { line: usize, cause: syn::Error },
    #[error("beyond the limit of {limit} weight functions in a file")]
    TooManyFunctions { limit: usize },
}

/// The reason why an expression is not a linear formula, worded to follow the function's name.
#[derive(Debug, thiserror::Error)]
pub enum EvaluationError {
    #[error("has more than the limit of {limit} components")]
    TooManyComponents { limit: usize },
    #[error("is recursive or takes more than {limit} steps")]
    TooManySteps { limit: usize },
    #[error("comes after the limit of steps for the file")]
    FileStepsExhausted,
    #[error("has a `let` with a pattern or no value")]
    UnsupportedLet,
    #[error("has a statement other than `let`")]
    UnsupportedStatement,
    #[error("has an expression that is not arithmetic on weights")]
    UnsupportedExpression,
    #[error("uses the operator `{operator}`")]
    UnsupportedOperator { operator: String },
    #[error("calls `{owner}::{name}`")]
    UnsupportedFunction { owner: String, name: String },
    #[error("calls the method `{name}`")]
    UnsupportedMethod { name: String },
    #[error("has a number beyond 64 bits")]
    IntegerOverflow,
    #[error("has a literal that is not an integer")]
    NonIntegerLiteral,
    #[error("branches")]
    Branch,
    #[error("uses a macro")]
    MacroExpression,
    #[error("is a macro")]
    MacroItem,
    #[error("depends on `{name}`, which is no number in this file")]
    UnknownConstant { name: String },
    #[error("calls `{name}`, which is not in this file")]
    UnknownFunction { name: String },
    #[error("calls into `{owner}`, which is not in this file")]
    UnknownType { owner: String },
    #[error("calls an expression")]
    IndirectCall,
    #[error("calls `{name}` with the wrong arguments")]
    InvalidArguments { name: String },
    #[error("multiplies one component by another")]
    ComponentProduct,
    #[error("applies `{operation}` to more than plain numbers")]
    NonConstantOperand { operation: String },
    #[error("divides by zero")]
    DivisionByZero,
    #[error("uses a weight as a number")]
    WeightAsNumber,
}
