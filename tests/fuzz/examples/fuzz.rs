//! Hands libFuzzer the target that `PBEM_FUZZ` names, and its seeds in the folder `PBEM_CORPUS`.

#![no_main]

use std::sync::LazyLock;

use pbem_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("PBEM_FUZZ").unwrap();
    TARGETS.iter().find(|target| target.name == name).expect("no such target")
});

libfuzzer_sys::fuzz_target!(
    init: {
        let corpus = std::env::var("PBEM_CORPUS").unwrap();
        for (number, seed) in (TARGET.seeds)().iter().enumerate() {
            std::fs::write(format!("{corpus}/seed-{number}"), seed).unwrap();
        }
    },
    |input: &[u8]| (TARGET.run)(input)
);
