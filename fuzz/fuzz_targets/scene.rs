//! Any text opens, and would be saved as it came.
#![no_main]

use trunnion_scene::Document;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let document = Document::from_text(text);
    let unmarked = text.strip_prefix('\u{feff}').unwrap_or(text);
    assert_eq!(document.text(), unmarked);
    for problem in document.problems() {
        assert!(!problem.to_string().is_empty());
    }
});
