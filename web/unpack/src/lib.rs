//! The page carries its client in Brotli, which is a quarter smaller than gzip. Few browsers will
//! unpack that for a script.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn unpack(mut packed: &[u8], size: usize) -> Option<Vec<u8>> {
    let mut client = Vec::with_capacity(size);
    brotli_decompressor::BrotliDecompress(&mut packed, &mut client).ok().map(|()| client)
}
