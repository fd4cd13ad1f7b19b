//! What the rulesets have in common.

pub(crate) mod data;
pub(crate) mod prose;
pub(crate) mod svg;
pub(crate) mod words;
