//! The cone complementarity problem and its solvers.
