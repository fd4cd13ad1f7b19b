//! Whole games between homes in memory.

mod full_store;
