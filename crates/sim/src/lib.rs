//! A scene in motion.
