//! Sample weights for tests.

use crate::parse::Weights;

/// The weights in one file with this text.
pub fn parse_weights(text: &str) -> Weights {
    Weights::from_texts([("pallet.rs".to_string(), text.to_string())])
}

/// A file with one function of `n` in 0..=100 and `m` in 1..=10.
pub fn parse_function(comments: &str, body: &str) -> Weights {
    parse_weights(&format!(
        "const STEP: u64 = 2 * 500;
        impl<T> WeightInfo for Weights<T> {{
            {comments}
            /// The range of component `n` is `[0, 100]`.
            /// The range of component `m` is `[1, 10]`.
            fn call(n: u32, _m: u32) -> Weight {{
                {body}
            }}
            fn helper(k: u32) -> u64 {{ 7 * k as u64 }}
        }}"
    ))
}
