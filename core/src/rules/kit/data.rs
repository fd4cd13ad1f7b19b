//! Reading untrusted JSON into the rules' own types.

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Refusal;

/// Reads `value` as a `T`. A refusal names `what` it was and the member at fault.
pub(crate) fn read<T: DeserializeOwned>(what: &str, value: &Value) -> Result<T, Refusal> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let place = match error.path().to_string().as_str() {
            "." => String::new(),
            path => format!(" at `{path}`"),
        };
        Refusal::new(format!("{what} is malformed{place}: {}", error.inner()))
    })
}

/// Refuses a figure outside its limits, so that later arithmetic and loops stay small.
pub(crate) fn within<T: PartialOrd + Display>(
    what: &str,
    figure: T,
    limits: RangeInclusive<T>,
) -> Result<(), Refusal> {
    if limits.contains(&figure) {
        return Ok(());
    }
    let (least, most) = limits.into_inner();
    Err(Refusal::new(format!("{what} is {figure}, and must be from {least} to {most}")))
}
