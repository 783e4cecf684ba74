pub mod codebase;
pub mod finding;
pub mod hcl;
pub mod rewrite;
pub mod worktree;
