//! The macros whose arguments define weights.

use syn::{Attribute, Expr, Ident, Token, Type, Visibility, parse::ParseStream};

/// The body of FRAME's `parameter_types!`: `pub [const | static | storage] NAME: Type = value;`.
pub fn parse_parameter_types(input: ParseStream) -> syn::Result<Vec<(Ident, Type, Expr)>> {
    let mut constants = Vec::new();
    while !input.is_empty() {
        input.call(Attribute::parse_outer)?;
        input.parse::<Visibility>()?;
        if !input.peek2(Token![:]) {
            input.parse::<proc_macro2::TokenTree>()?;
        }
        let (name, _): (_, Token![:]) = (input.parse()?, input.parse()?);
        let (ty, _): (_, Token![=]) = (input.parse()?, input.parse()?);
        let (value, _): (_, Token![;]) = (input.parse()?, input.parse()?);
        constants.push((name, ty, value));
    }
    Ok(constants)
}
