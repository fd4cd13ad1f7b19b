//! End-to-end tests of the `pbem` binary. They are one program, so that it is linked once.

mod support;

mod mail;
mod vectors;
