//! Rules know only HCL. So a `.tf.json` file is shown to them as a `view` in HCL, and what they change there is written
//! back: `node` reads the view as JSON before and after, and `patch` makes the same changes in the file's own text.
//! `shapes` tells blocks from maps, and `syntax` has Terraform's own blocks, and the spelling of strings.

mod node;
mod patch;
mod shapes;
mod syntax;
mod view;

pub use shapes::Shapes;
pub use view::View;

/// Why a file is left as it is. It follows "because".
pub type Reason = String;
