//! An instance as C sees it: the calls that both versions of the standard share.
//!
//! A pointer to one object is taken as an `Option` of a reference or a box, which has the same ABI.

use std::ffi::{CStr, CString, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::slice;

use trunnion_session::use_this_thread;
use trunnion_sim::Error;

use crate::cosimulation::Cosimulation;

pub type Status = c_int;
pub const OK: Status = 0;
const WARNING: Status = 1;
pub const DISCARD: Status = 2;
const ERROR: Status = 3;

/// Takes a status, a category and a message.
pub type Logger = Box<dyn Fn(Status, &CStr, &CStr)>;
pub type Handle<'a> = Option<&'a mut Instance>;
pub type SavedState = Option<Box<Cosimulation>>;

pub struct Instance {
    fmu: Cosimulation,
    logger: Logger,
}

/// Does `work` on the importer's thread, and lets no panic reach the importer.
fn contained<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    use_this_thread();
    let fault = |_| Err(Error::Other("there is a fault in Trunnion itself".into()));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(fault)
}

fn log(logger: &Logger, status: Status, message: &str) -> Status {
    let category = match status {
        WARNING => c"logStatusWarning",
        _ => c"logStatusError",
    };
    let message = CString::new(message.replace('\0', "")).unwrap_or_default();
    logger(status, category, &message);
    status
}

pub fn instantiate(
    resources: Result<PathBuf, &str>,
    token: &str,
    logger: Logger,
) -> Option<Box<Instance>> {
    match contained(|| Cosimulation::new(&resources.map_err(str::to_owned)?, token)) {
        Ok(fmu) => Some(Box::new(Instance { fmu, logger })),
        Err(error) => {
            log(&logger, ERROR, &error.to_string());
            None
        }
    }
}

/// Does `work`, and logs its warnings or its error.
pub fn call(instance: Handle, work: impl FnOnce(&mut Cosimulation) -> Result<(), Error>) -> Status {
    let Some(Instance { fmu, logger }) = instance else {
        return ERROR;
    };
    let error = contained(|| work(fmu)).err();
    let warnings = fmu.take_warnings().into_iter().map(|text| (WARNING, text));
    let messages = warnings.chain(error.map(|error| (ERROR, error.to_string())));
    messages.fold(OK, |_, (status, text)| log(logger, status, &text))
}

pub fn unsupported(instance: Handle, function: &str) -> Status {
    call(instance, |_| {
        Err(format!("this FMU does not support {function}").into())
    })
}

fn given<T>(pointer: Option<T>) -> Result<T, Error> {
    pointer.ok_or_else(|| Error::Other("an argument is a null pointer".into()))
}

/// # Safety
/// `text` is null, or ends in a zero byte.
pub unsafe fn string(text: *const c_char) -> String {
    // SAFETY: it is not null here, and the caller vouches for the rest.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
    text.unwrap_or_default().to_string_lossy().into_owned()
}

/// # Safety
/// `start` is null, or points to `length` items.
pub unsafe fn array<'a, T>(start: *const T, length: usize) -> &'a [T] {
    match start.is_null() {
        true => &[],
        // SAFETY: it is not null here, and the caller vouches for the rest.
        false => unsafe { slice::from_raw_parts(start, length) },
    }
}

/// # Safety
/// `start` is null, or points to `length` items that nothing else uses.
pub unsafe fn array_mut<'a, T>(start: *mut T, length: usize) -> &'a mut [T] {
    match start.is_null() {
        true => &mut [],
        // SAFETY: it is not null here, and the caller vouches for the rest.
        false => unsafe { slice::from_raw_parts_mut(start, length) },
    }
}

fn check_length(needed: usize, given: usize) -> Result<(), Error> {
    match needed == given {
        true => Ok(()),
        false => Err(format!("an array has {given} items, and must have {needed}").into()),
    }
}

pub fn get(instance: Handle, references: &[u32], values: &mut [f64]) -> Status {
    call(instance, |fmu| {
        check_length(references.len(), values.len())?;
        for (&reference, value) in references.iter().zip(values) {
            *value = fmu.get(reference)?;
        }
        Ok(())
    })
}

pub fn set(instance: Handle, references: &[u32], values: &[f64]) -> Status {
    call(instance, |fmu| {
        check_length(references.len(), values.len())?;
        let mut pairs = references.iter().zip(values);
        pairs.try_for_each(|(&reference, &value)| fmu.set(reference, value))
    })
}

pub fn reset(instance: Handle) -> Status {
    call(instance, |fmu| {
        fmu.reset();
        Ok(())
    })
}

pub fn get_state(instance: Handle, state: Option<&mut SavedState>) -> Status {
    call(instance, |fmu| {
        match given(state)? {
            Some(earlier) => earlier.as_mut().clone_from(fmu),
            state => *state = Some(Box::new(fmu.clone())),
        }
        Ok(())
    })
}

pub fn set_state(instance: Handle, state: Option<&Cosimulation>) -> Status {
    call(instance, |fmu| given(state).map(|it| fmu.clone_from(it)))
}

pub fn free_state(instance: Handle, state: Option<&mut SavedState>) -> Status {
    call(instance, |_| {
        drop(state.map(Option::take));
        Ok(())
    })
}

pub fn serialized_size(
    instance: Handle,
    state: Option<&Cosimulation>,
    size: Option<&mut usize>,
) -> Status {
    call(instance, |_| {
        *given(size)? = given(state)?.serialize()?.len();
        Ok(())
    })
}

pub fn serialize(instance: Handle, state: Option<&Cosimulation>, bytes: &mut [u8]) -> Status {
    call(instance, |_| {
        let serialized = given(state)?.serialize()?;
        check_length(serialized.len(), bytes.len())?;
        bytes.copy_from_slice(&serialized);
        Ok(())
    })
}

/// `state` is only written, as importers may pass one that is not initialized.
pub fn deserialize(
    instance: Handle,
    bytes: &[u8],
    state: Option<&mut std::mem::MaybeUninit<SavedState>>,
) -> Status {
    call(instance, |fmu| {
        given(state)?.write(Some(Box::new(fmu.deserialize(bytes)?)));
        Ok(())
    })
}

/// Exports functions that the FMU lacks. C lets them ignore all but their first argument.
macro_rules! export_unsupported {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(instance: Handle) -> Status {
            instance::unsupported(instance, stringify!($name))
        }
    )*};
}

/// Exports the getters and setters of types that no variable has. They accept an empty list.
macro_rules! export_empty_accessors {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(instance: Handle, _: *const u32, count: usize) -> Status {
            match count {
                0 => OK,
                _ => instance::unsupported(instance, stringify!($name)),
            }
        }
    )*};
}

/// Exports functions whose work is the same in both versions, under the names that are given.
macro_rules! export_shared {
    (
        $free:ident $reset:ident $terminate:ident $set_logging:ident $exit_initialization:ident
        $get_state:ident $set_state:ident $free_state:ident
        $serialized_size:ident $serialize:ident $deserialize:ident
    ) => {
        #[unsafe(no_mangle)]
        extern "C" fn $free(_: Option<Box<Instance>>) {}

        #[unsafe(no_mangle)]
        extern "C" fn $reset(instance: Handle) -> Status {
            instance::reset(instance)
        }

        #[unsafe(no_mangle)]
        extern "C" fn $terminate(_: Handle) -> Status {
            OK
        }

        /// Only warnings and errors are logged, and always.
        #[unsafe(no_mangle)]
        extern "C" fn $set_logging(_: Handle) -> Status {
            OK
        }

        #[unsafe(no_mangle)]
        extern "C" fn $exit_initialization(instance: Handle) -> Status {
            call(instance, Cosimulation::initialize)
        }

        #[unsafe(no_mangle)]
        extern "C" fn $get_state(instance: Handle, state: Option<&mut SavedState>) -> Status {
            instance::get_state(instance, state)
        }

        #[unsafe(no_mangle)]
        extern "C" fn $set_state(instance: Handle, state: Option<&Cosimulation>) -> Status {
            instance::set_state(instance, state)
        }

        #[unsafe(no_mangle)]
        extern "C" fn $free_state(instance: Handle, state: Option<&mut SavedState>) -> Status {
            instance::free_state(instance, state)
        }

        #[unsafe(no_mangle)]
        extern "C" fn $serialized_size(
            instance: Handle,
            state: Option<&Cosimulation>,
            size: Option<&mut usize>,
        ) -> Status {
            instance::serialized_size(instance, state, size)
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $serialize(
            instance: Handle,
            state: Option<&Cosimulation>,
            bytes: *mut u8,
            size: usize,
        ) -> Status {
            // SAFETY: the standard has the importer pass an array of this size.
            instance::serialize(instance, state, unsafe { array_mut(bytes, size) })
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $deserialize(
            instance: Handle,
            bytes: *const u8,
            size: usize,
            state: Option<&mut std::mem::MaybeUninit<SavedState>>,
        ) -> Status {
            // SAFETY: the standard has the importer pass an array of this size.
            instance::deserialize(instance, unsafe { array(bytes, size) }, state)
        }
    };
}

pub(crate) use {export_empty_accessors, export_shared, export_unsupported};
