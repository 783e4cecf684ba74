//! The operations that only a pack for a module has: `regroup` and `spread` reshape inputs, `split_call` moves some to
//! a call of their own, and `state` writes `moved`, `removed` and `import` blocks.

pub mod regroup;
pub mod split_call;
pub mod spread;
pub mod state;
