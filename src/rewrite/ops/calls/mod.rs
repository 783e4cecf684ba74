//! The operations that only a pack for a module has. `regroup` and `spread` reshape inputs, and `echo` replaces an output.
//! `split_call` and `move_out` put things beside the call, and `state` writes `moved`, `removed` and `import` blocks.

pub mod echo;
pub mod move_out;
pub mod regroup;
pub mod split_call;
pub mod spread;
pub mod state;
