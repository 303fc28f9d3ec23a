use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use trunnion_dynamics::Drive;

use crate::{Bench, v};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the system allocator's.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_steady_step_allocates_nothing() {
    let mut bench = Bench::new();
    bench.configure(|settings| settings.sleep = false);
    bench.fixed(
        trunnion_dynamics::shape::Geometry::plane(),
        v(0.0, 0.0, -2.0),
    );
    let (_, [motor, ..]) = bench.four_bar();
    bench.world.set_drive(
        motor,
        Some(Drive::Speed {
            target: 0.05,
            max_effort: Some(100.0),
        }),
    );
    for (row, column) in
        (0..24).flat_map(|row| (0..24 - row).map(move |column| (f64::from(row), f64::from(column))))
    {
        bench.cube(
            0.2,
            1.0,
            v(5.0 + 0.21 * (column + row / 2.0), 0.0, -1.9 + 0.2 * row),
        );
    }
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap()
        .install(|| {
            bench.run(1.5);
            let before = ALLOCATIONS.get();
            bench.run(0.2);
            assert_eq!(ALLOCATIONS.get(), before);
        });
}
