//! The modeler's window.
