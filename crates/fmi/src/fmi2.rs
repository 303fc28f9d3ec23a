//! The functions of FMI 2.0.

use std::ffi::{CString, c_char, c_int, c_void};
use std::path::PathBuf;

use percent_encoding::percent_decode_str;

use crate::cosimulation::Cosimulation;
use crate::instance::{
    self, DISCARD, Handle, Instance, Logger, OK, SavedState, Status, array, array_mut, call,
    export_empty_accessors, export_shared, export_unsupported, string,
};

const CO_SIMULATION: c_int = 1;
const LAST_SUCCESSFUL_TIME: c_int = 2;

/// Takes the environment, the instance's name, a status, a category, and a format with its arguments.
type Log =
    unsafe extern "C" fn(*mut c_void, *const c_char, Status, *const c_char, *const c_char, ...);

#[repr(C)]
#[derive(Clone, Copy)]
struct Callbacks {
    log: Option<Log>,
    /// `allocateMemory`, `freeMemory` and `stepFinished`.
    unused: [*const c_void; 3],
    environment: *mut c_void,
}

#[unsafe(no_mangle)]
extern "C" fn fmi2GetVersion() -> *const c_char {
    c"2.0".as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn fmi2GetTypesPlatform() -> *const c_char {
    c"default".as_ptr()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2Instantiate(
    name: *const c_char,
    kind: c_int,
    guid: *const c_char,
    resources: *const c_char,
    callbacks: Option<&Callbacks>,
    _visible: c_int,
    _logging: c_int,
) -> Option<Box<Instance>> {
    // SAFETY: the standard has the importer pass C strings.
    let [name, guid, resources] = [name, guid, resources].map(|text| unsafe { string(text) });
    let (name, callbacks) = (CString::new(name).unwrap_or_default(), *callbacks?);
    let logger: Logger = Box::new(move |status, category, message| {
        let [name, category, format, message] =
            [&*name, category, c"%s", message].map(|text| text.as_ptr());
        if let Some(log) = callbacks.log {
            // SAFETY: the callback lasts as long as the instance, and the format takes one string.
            unsafe {
                log(
                    callbacks.environment,
                    name,
                    status,
                    category,
                    format,
                    message,
                )
            }
        }
    });
    let resources = match kind {
        CO_SIMULATION => path_of(&resources).ok_or("the resources' location is no `file:` URI"),
        _ => Err("this FMU is for co-simulation only"),
    };
    instance::instantiate(resources, &guid, logger)
}

/// The path of `file:/a`, `file:///a`, `file://localhost/a`, `file:///C:/a` or `file://server/a`.
fn path_of(uri: &str) -> Option<PathBuf> {
    let path = percent_decode_str(uri.strip_prefix("file:")?)
        .decode_utf8()
        .ok()?;
    let local = ["//localhost/", "///"]
        .iter()
        .find_map(|host| path.strip_prefix(host));
    let path = local.map_or_else(|| path.to_string(), |rest| format!("/{rest}"));
    let has_drive = cfg!(windows) && path.starts_with('/') && path.get(2..3) == Some(":");
    Some(path[usize::from(has_drive)..].into())
}

#[unsafe(no_mangle)]
extern "C" fn fmi2SetupExperiment(
    instance: Handle,
    _has_tolerance: c_int,
    _tolerance: f64,
    start_time: f64,
) -> Status {
    call(instance, |fmu| fmu.set_start_time(start_time))
}

#[unsafe(no_mangle)]
extern "C" fn fmi2EnterInitializationMode(_: Handle) -> Status {
    OK
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2GetReal(
    instance: Handle,
    references: *const u32,
    count: usize,
    values: *mut f64,
) -> Status {
    // SAFETY: the standard has the importer pass arrays of this length.
    let (references, values) = unsafe { (array(references, count), array_mut(values, count)) };
    instance::get(instance, references, values)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2SetReal(
    instance: Handle,
    references: *const u32,
    count: usize,
    values: *const f64,
) -> Status {
    // SAFETY: the standard has the importer pass arrays of this length.
    let (references, values) = unsafe { (array(references, count), array(values, count)) };
    instance::set(instance, references, values)
}

#[unsafe(no_mangle)]
extern "C" fn fmi2DoStep(instance: Handle, from: f64, length: f64) -> Status {
    call(instance, |fmu| fmu.do_step(from, length))
}

#[unsafe(no_mangle)]
extern "C" fn fmi2GetRealStatus(instance: Handle, kind: c_int, time: Option<&mut f64>) -> Status {
    let (LAST_SUCCESSFUL_TIME, Some(time)) = (kind, time) else {
        return DISCARD;
    };
    call(instance, |fmu| {
        *time = fmu.time();
        Ok(())
    })
}

export_shared! {
    fmi2FreeInstance fmi2Reset fmi2Terminate fmi2SetDebugLogging fmi2ExitInitializationMode
    fmi2GetFMUstate fmi2SetFMUstate fmi2FreeFMUstate
    fmi2SerializedFMUstateSize fmi2SerializeFMUstate fmi2DeSerializeFMUstate
}

export_empty_accessors! {
    fmi2GetInteger fmi2GetBoolean fmi2GetString fmi2SetInteger fmi2SetBoolean fmi2SetString
    fmi2SetRealInputDerivatives fmi2GetRealOutputDerivatives
}

export_unsupported! {
    fmi2GetDirectionalDerivative fmi2CancelStep
}

/// Exports queries of a status that the FMU does not have, which the standard answers so.
macro_rules! export_absent_status {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(_: Handle) -> Status {
            DISCARD
        }
    )*};
}

export_absent_status! {
    fmi2GetStatus fmi2GetIntegerStatus fmi2GetBooleanStatus fmi2GetStringStatus
}

#[test]
fn every_form_of_a_file_uri_gives_its_path() {
    for start in ["file:", "file://", "file://localhost"] {
        let path = path_of(&format!("{start}/two%20words/gr%C3%BCn"));
        assert_eq!(path, Some("/two words/grün".into()));
    }
    assert_eq!(path_of("ftp://host/a"), None);
}
