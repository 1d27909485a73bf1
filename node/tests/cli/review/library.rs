//! The workflows, called as a library.

use crate::support::Scratch;
use weighbridge_support::{Classify, ErrorKind, Verdict};
use weighbridge_workflows::{
    context::Context,
    error::{Error, ReviewError},
    review::{DiffOptions, diff_weights},
};

#[test]
fn a_workflow_returns_its_result_or_a_typed_error() {
    let scratch = Scratch::new();
    let write_weight_file = |name, time: u64| {
        let function = format!("fn send() -> Weight {{ Weight::from_parts({time}, 0) }}");
        scratch.write_file(name, format!("impl WeightInfo for () {{ {function} }}")).into()
    };
    let mut options = DiffOptions {
        old_source: write_weight_file("old/a.rs", 1_000_000),
        new_source: write_weight_file("new/a.rs", 1_100_000),
        threshold: 5.0,
        limits: Default::default(),
    };
    let context = Context::default();
    assert_eq!(diff_weights(&options, &context).unwrap().verdict, Verdict::Fail);
    options.threshold = 11.0;
    assert_eq!(diff_weights(&options, &context).unwrap().verdict, Verdict::Pass);

    options.new_source = scratch.create_directory("empty").into();
    let error = diff_weights(&options, &context).unwrap_err();
    assert_eq!(error.get_kind(), ErrorKind::InvalidInput);
    assert!(
        matches!(&error, Error::Review(ReviewError::NoFunctions { path }) if *path == options.new_source),
        "{error}"
    );
}
