//! Saturating arithmetic on formulas. An operation with a nonlinear result fails.

use super::error::EvaluationError;
use weighbridge_model::{Formula, Linear};

pub fn create_constant(base: u64) -> Formula {
    Formula { time: Linear { base, ..Linear::default() }, ..Formula::default() }
}

pub fn add_linear(a: &Linear, b: &Linear) -> Linear {
    let mut slopes = a.slopes.clone();
    for (name, slope) in &b.slopes {
        let total = slopes.entry(name.clone()).or_default();
        *total = total.saturating_add(*slope);
    }
    Linear { base: a.base.saturating_add(b.base), slopes }
}

pub fn scale_linear(linear: &Linear, factor: u64) -> Linear {
    let slopes = linear.slopes.iter().map(|(name, s)| (name.clone(), s.saturating_mul(factor)));
    Linear {
        base: linear.base.saturating_mul(factor),
        slopes: slopes.filter(|(_, slope)| *slope > 0).collect(),
    }
}

pub fn add_formulas(a: &Formula, b: &Formula) -> Formula {
    Formula {
        time: add_linear(&a.time, &b.time),
        reads: add_linear(&a.reads, &b.reads),
        writes: add_linear(&a.writes, &b.writes),
        proof: add_linear(&a.proof, &b.proof),
    }
}

pub fn from_parts(time: &Formula, proof: &Formula) -> Result<Formula, EvaluationError> {
    let (time, proof) = (to_scalar(time)?.clone(), to_scalar(proof)?.clone());
    Ok(Formula { time, proof, ..Formula::default() })
}

pub fn multiply_formulas(a: &Formula, b: &Formula) -> Result<Formula, EvaluationError> {
    let (weight, factor) =
        to_scalar(b).map(|b| (a, b)).or_else(|_| to_scalar(a).map(|a| (b, a)))?;
    let product = |linear: &Linear| match (linear.slopes.is_empty(), factor.slopes.is_empty()) {
        (_, true) => Ok(scale_linear(linear, factor.base)),
        (true, _) => Ok(scale_linear(factor, linear.base)),
        _ => Err(EvaluationError::ComponentProduct),
    };
    Ok(Formula {
        time: product(&weight.time)?,
        reads: product(&weight.reads)?,
        writes: product(&weight.writes)?,
        proof: product(&weight.proof)?,
    })
}

/// Evaluates an operation that is linear only if both operands are constants.
pub fn fold_constants(
    operation: &str,
    a: &Formula,
    b: &Formula,
) -> Result<Formula, EvaluationError> {
    let to_constant =
        |value: &Formula| (*value == create_constant(value.time.base)).then_some(value.time.base);
    let create_error = || EvaluationError::NonConstantOperand { operation: operation.into() };
    let (a, b) = to_constant(a).zip(to_constant(b)).ok_or_else(create_error)?;
    Ok(create_constant(match operation {
        "sub" => a.saturating_sub(b),
        "div" => a.checked_div(b).ok_or(EvaluationError::DivisionByZero)?,
        "min" => a.min(b),
        _ => a.max(b),
    }))
}

fn to_scalar(value: &Formula) -> Result<&Linear, EvaluationError> {
    let is_number =
        [&value.reads, &value.writes, &value.proof].iter().all(|l| **l == Linear::default());
    is_number.then_some(&value.time).ok_or(EvaluationError::WeightAsNumber)
}
