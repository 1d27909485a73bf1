//! Limits the recursion depth and the step count of templates, which Handlebars does not.

use crate::TemplateError;
use handlebars::{
    Context, Decorator, Handlebars, RenderContext, RenderError, RenderErrorReason, Template,
    template::{Parameter, TemplateElement},
};
use std::{cell::Cell, sync::LazyLock};

/// Each level of the parser's recursion consumes a bracket, so this bounds its stack usage. Real
/// templates have under 1,000.
const MAX_BRACKET_COUNT: usize = 20_000;
/// The maximum nesting of blocks and subexpressions. Real templates reach 4.
const MAX_DEPTH: usize = 32;
/// The maximum nesting during rendering, where each partial adds its own depth.
const MAX_RENDER_DEPTH: u64 = 2 * MAX_DEPTH as u64;
/// Tags and pieces of text rendered for one file. A function of a weight file takes about 200.
const MAX_STEP_COUNT: u64 = 2_000_000;
/// Literal text costs one step for this many bytes, which also bounds the output size.
const BYTES_PER_STEP: usize = 64;
/// The extra cost of including a partial, for which Handlebars clones the current data.
const PARTIAL_STEP_COUNT: usize = 20;

const ENTER: &str = "weighbridge-enter";
const LEAVE: &str = "weighbridge-leave";

/// A parse error with its 1-based line, if known.
pub type LocatedError = (Option<usize>, TemplateError);

thread_local! {
    static DEPTH: Cell<u64> = const { Cell::new(0) };
    static STEPS: Cell<u64> = const { Cell::new(0) };
}

/// The decorator calls of `enter_block` and `leave_block`, as template elements.
static MARKERS: LazyLock<Vec<TemplateElement>> = LazyLock::new(|| {
    let markers = Template::compile(&format!("{{{{*{ENTER}}}}}{{{{*{LEAVE}}}}}"));
    markers.expect("the markers are valid Handlebars").elements
});

/// Creates a registry with the decorators that `register_template` inserts.
pub fn create_registry() -> Handlebars<'static> {
    let mut registry = Handlebars::new();
    registry.register_decorator(ENTER, Box::new(enter_block));
    registry.register_decorator(LEAVE, Box::new(leave_block));
    registry
}

/// Parses `text`, instruments its blocks and registers it as `name`.
pub fn register_template(
    registry: &mut Handlebars,
    name: &str,
    text: &str,
) -> Result<(), LocatedError> {
    if text.matches(['{', '(', '[']).count() > MAX_BRACKET_COUNT {
        return Err((None, TemplateError::TooManyBrackets { limit: MAX_BRACKET_COUNT }));
    }
    let mut template = Template::compile(text).map_err(|error| {
        (error.pos().map(|(line, _)| line), TemplateError::Syntax(error.into()))
    })?;
    instrument_block(&mut template, 0)
        .map_err(|line| (line, TemplateError::TooDeep { limit: MAX_DEPTH }))?;
    registry.register_template(name, template);
    Ok(())
}

pub fn start_rendering() {
    DEPTH.set(0);
    STEPS.set(0);
}

/// Wraps `block` and its nested blocks in `MARKERS`. Fails with the line that exceeds `MAX_DEPTH`.
fn instrument_block(block: &mut Template, depth: usize) -> Result<(), Option<usize>> {
    use TemplateElement::*;
    let mut steps = 1;
    for (index, element) in block.elements.iter_mut().enumerate() {
        let line = block.mapping.get(index).map(|position| position.0);
        let (levels, blocks) = (get_subexpression_depth(element), get_inner_blocks(element));
        if depth + levels.max((!blocks.is_empty()).into()) > MAX_DEPTH {
            return Err(line);
        }
        for inner in blocks {
            instrument_block(inner, depth + 1).map_err(|inner| inner.or(line))?;
        }
        steps += 1 + match element {
            RawString(text) => text.len() / BYTES_PER_STEP,
            PartialExpression(_) | PartialBlock(_) => PARTIAL_STEP_COUNT,
            _ => 0,
        };
    }
    let mut enter = MARKERS[0].clone();
    if let DecoratorExpression(enter) = &mut enter {
        enter.params.push(Parameter::Literal(steps.into()));
    }
    block.elements.insert(0, enter);
    block.elements.push(MARKERS[1].clone());
    block.mapping.splice(..0, block.mapping.first().cloned());
    Ok(())
}

fn get_inner_blocks(element: &mut TemplateElement) -> Vec<&mut Template> {
    use TemplateElement::*;
    match element {
        HelperBlock(it) => it.template.iter_mut().chain(&mut it.inverse).collect(),
        DecoratorBlock(it) | PartialBlock(it) => it.template.iter_mut().collect(),
        _ => Vec::new(),
    }
}

/// The nesting depth of the subexpressions in the tag of `element`.
fn get_subexpression_depth(element: &TemplateElement) -> usize {
    use TemplateElement::*;
    let (name, params, hash) = match element {
        Expression(it) | HtmlExpression(it) | HelperBlock(it) => (&it.name, &it.params, &it.hash),
        DecoratorExpression(it) | DecoratorBlock(it) | PartialExpression(it) | PartialBlock(it) => {
            (&it.name, &it.params, &it.hash)
        }
        _ => return 0,
    };
    let levels = |parameter: &Parameter| match parameter {
        Parameter::Subexpression(inner) => 1 + get_subexpression_depth(inner.as_element()),
        _ => 0,
    };
    params.iter().chain(hash.values()).chain([name]).map(levels).max().unwrap_or(0)
}

fn enter_block(
    marker: &Decorator,
    _: &Handlebars,
    _: &Context,
    _: &mut RenderContext,
) -> Result<(), RenderError> {
    let steps = marker.param(0).and_then(|steps| steps.value().as_u64()).unwrap_or(0);
    STEPS.set(STEPS.get().saturating_add(steps));
    DEPTH.set(DEPTH.get() + 1);
    let reason = if DEPTH.get() > MAX_RENDER_DEPTH {
        format!("its partials include each other, or nest over {MAX_RENDER_DEPTH} deep")
    } else if STEPS.get() > MAX_STEP_COUNT {
        format!("it takes more than the limit of {MAX_STEP_COUNT} steps")
    } else {
        return Ok(());
    };
    Err(RenderErrorReason::Other(reason).into())
}

fn leave_block(
    _: &Decorator,
    _: &Handlebars,
    _: &Context,
    _: &mut RenderContext,
) -> Result<(), RenderError> {
    DEPTH.set(DEPTH.get().saturating_sub(1));
    Ok(())
}
