//! Any text is refused, or else can be evaluated.
#![no_main]

use std::sync::LazyLock;

use trunnion_scene::{Document, Signal, Signals};

static SCENE: LazyLock<Document> =
    LazyLock::new(|| Document::from_text(include_str!("../../crates/scene/tests/versions/1.ron")));

struct Constant(f64);

impl Signals for Constant {
    fn time(&self) -> f64 {
        self.0
    }

    fn read(&self, _: Signal) -> f64 {
        self.0
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(expr) = SCENE.model().compile(text) {
        let mut totals = vec![0.0; expr.integral_count()];
        for signals in [0.0, -1.5, f64::NAN].map(Constant) {
            expr.advance(&signals, 0.01, &mut totals);
            expr.eval(&signals, &totals);
        }
        expr.dimension().unit();
    }
});
