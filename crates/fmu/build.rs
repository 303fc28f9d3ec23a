//! Tells the crate where Cargo puts the shared library of `trunnion-fmi`, which goes into each FMU.
//!
//! Cargo links that library before it compiles this crate, as it does any dependency that is a
//! `cdylib`, but has no stable way to name the file.

use std::env;
use std::fs::File;
use std::path::Path;

fn main() {
    let name = match env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("windows") => "trunnion_fmi.dll",
        Ok("macos") => "libtrunnion_fmi.dylib",
        _ => "libtrunnion_fmi.so",
    };
    // That is `PROFILE/build/PACKAGE/out`.
    let out = env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    let library = Path::new(&out).join("../../../deps").join(name);
    // `cargo check` links nothing, and needs only some file to be there.
    _ = File::create_new(&library);
    println!("cargo::rustc-env=FMI_LIBRARY={}", library.display());
    println!("cargo::rerun-if-changed=build.rs");
}
