//! Lists the files of the `scenes` folder, so that they are compiled in.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../../scenes");
    let mut rows = Vec::new();
    list(Path::new("../../scenes"), "", &mut rows)?;
    rows.sort();
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(
        Path::new(&out).join("scenes.rs"),
        format!("&[{}]", rows.join(",\n")),
    )
}

fn list(folder: &Path, prefix: &str, rows: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (
            entry.path(),
            format!("{prefix}{}", entry.file_name().display()),
        );
        if path.is_dir() {
            list(&path, &format!("{name}/"), rows)?;
        } else if name.ends_with(".ron") || name.ends_with(".obj") {
            // No path of this checkout goes in, as another may share the build folder.
            let file = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?})"#);
            rows.push(format!("({name:?}, include_str!({file}))"));
        }
    }
    Ok(())
}
