//! The functions of FMI 3.0.

use std::ffi::{c_char, c_void};

use crate::cosimulation::Cosimulation;
use crate::instance::{
    self, Handle, Instance, Logger, OK, SavedState, Status, array, array_mut, call,
    export_empty_accessors, export_shared, export_unsupported, string,
};

/// Takes the environment, a status, a category and a message.
type Log = unsafe extern "C" fn(*mut c_void, Status, *const c_char, *const c_char);
/// A flag that the FMU writes, and that the importer may not have initialized.
type Flag<'a> = Option<&'a mut u8>;

#[unsafe(no_mangle)]
extern "C" fn fmi3GetVersion() -> *const c_char {
    c"3.0".as_ptr()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3InstantiateCoSimulation(
    _name: *const c_char,
    token: *const c_char,
    resources: *const c_char,
    _visible: bool,
    _logging: bool,
    uses_event_mode: bool,
    _allows_early_return: bool,
    _intermediate_variables: *const u32,
    _intermediate_count: usize,
    environment: *mut c_void,
    log: Option<Log>,
) -> Option<Box<Instance>> {
    // SAFETY: the standard has the importer pass C strings.
    let [token, resources] = [token, resources].map(|text| unsafe { string(text) });
    let logger: Logger = Box::new(move |status, category, message| {
        if let Some(log) = log {
            // SAFETY: the callback and its environment last as long as the instance.
            unsafe { log(environment, status, category.as_ptr(), message.as_ptr()) }
        }
    });
    let resources = match uses_event_mode {
        false => Ok(resources.into()),
        true => Err("this FMU has no event mode"),
    };
    instance::instantiate(resources, &token, logger)
}

#[unsafe(no_mangle)]
extern "C" fn fmi3InstantiateModelExchange() -> Option<Box<Instance>> {
    None
}

#[unsafe(no_mangle)]
extern "C" fn fmi3InstantiateScheduledExecution() -> Option<Box<Instance>> {
    None
}

#[unsafe(no_mangle)]
extern "C" fn fmi3EnterInitializationMode(
    instance: Handle,
    _has_tolerance: bool,
    _tolerance: f64,
    start_time: f64,
) -> Status {
    call(instance, |fmu| fmu.set_start_time(start_time))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3GetFloat64(
    instance: Handle,
    references: *const u32,
    count: usize,
    values: *mut f64,
    length: usize,
) -> Status {
    // SAFETY: the standard has the importer pass arrays of these lengths.
    let (references, values) = unsafe { (array(references, count), array_mut(values, length)) };
    instance::get(instance, references, values)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3SetFloat64(
    instance: Handle,
    references: *const u32,
    count: usize,
    values: *const f64,
    length: usize,
) -> Status {
    // SAFETY: the standard has the importer pass arrays of these lengths.
    let (references, values) = unsafe { (array(references, count), array(values, length)) };
    instance::set(instance, references, values)
}

#[unsafe(no_mangle)]
extern "C" fn fmi3DoStep(
    instance: Handle,
    from: f64,
    length: f64,
    _never_goes_back: bool,
    needs_events: Flag,
    terminates: Flag,
    returns_early: Flag,
    reached: Option<&mut f64>,
) -> Status {
    for flag in [needs_events, terminates, returns_early]
        .into_iter()
        .flatten()
    {
        *flag = 0;
    }
    call(instance, |fmu| {
        let stepped = fmu.do_step(from, length);
        reached.into_iter().for_each(|time| *time = fmu.time());
        stepped
    })
}

export_shared! {
    fmi3FreeInstance fmi3Reset fmi3Terminate fmi3SetDebugLogging fmi3ExitInitializationMode
    fmi3GetFMUState fmi3SetFMUState fmi3FreeFMUState
    fmi3SerializedFMUStateSize fmi3SerializeFMUState fmi3DeserializeFMUState
}

export_empty_accessors! {
    fmi3GetFloat32 fmi3GetInt8 fmi3GetUInt8 fmi3GetInt16 fmi3GetUInt16 fmi3GetInt32 fmi3GetUInt32
    fmi3GetInt64 fmi3GetUInt64 fmi3GetBoolean fmi3GetString fmi3GetBinary fmi3GetClock
    fmi3SetFloat32 fmi3SetInt8 fmi3SetUInt8 fmi3SetInt16 fmi3SetUInt16 fmi3SetInt32 fmi3SetUInt32
    fmi3SetInt64 fmi3SetUInt64 fmi3SetBoolean fmi3SetString fmi3SetBinary fmi3SetClock
    fmi3GetOutputDerivatives
}

export_unsupported! {
    fmi3EnterEventMode fmi3EnterStepMode fmi3EnterConfigurationMode fmi3ExitConfigurationMode
    fmi3GetNumberOfVariableDependencies fmi3GetVariableDependencies
    fmi3GetDirectionalDerivative fmi3GetAdjointDerivative
    fmi3GetIntervalDecimal fmi3GetIntervalFraction fmi3GetShiftDecimal fmi3GetShiftFraction
    fmi3SetIntervalDecimal fmi3SetIntervalFraction fmi3SetShiftDecimal fmi3SetShiftFraction
    fmi3EvaluateDiscreteStates fmi3UpdateDiscreteStates fmi3ActivateModelPartition
    fmi3EnterContinuousTimeMode fmi3CompletedIntegratorStep fmi3SetTime
    fmi3SetContinuousStates fmi3GetContinuousStates fmi3GetContinuousStateDerivatives
    fmi3GetNominalsOfContinuousStates fmi3GetNumberOfContinuousStates
    fmi3GetEventIndicators fmi3GetNumberOfEventIndicators
}
