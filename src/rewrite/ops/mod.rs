//! The operations that a rule can have, each in a file that is named for its keyword.
//!
//! Three files hold no operation: `inherited` serves `fill`, `old_value` serves `remove` and `gone`, and `side_by_side`
//! serves `rename`, `nest` and `rewrite`.

pub mod advise;
mod r#become;
mod calls;
mod change_type;
pub mod convert;
mod extract;
pub mod fill;
pub mod freeze_order;
mod ignore;
mod inherited;
mod nest;
mod number_keys;
mod old_value;
mod prefix_id;
mod read_back;
pub mod redirect;
mod remove;
pub mod rename;
mod replace_principal;
mod respell;
mod rewrite;
mod side_by_side;
mod split_off;
mod switch_provider;
pub mod unwrap;

use anyhow::Result;

use super::operation::{Fields, Operation};
use calls::state::State;
use redirect::Redirect;
use rewrite::RewriteItems;

/// To add an operation, write a file here with a `parse` function and a struct that implements [`Operation`], and give
/// it a `mod` line above and an entry below. Nothing else in `src/` changes. `docs/architecture.md` has the steps.
pub const KEYWORDS: &[Keyword] = &[
    provider_pack("to_object", Label::Required, |fields, label| convert::parse(fields, "to_object", label)),
    provider_pack("to_list", Label::Required, |fields, label| convert::parse(fields, "to_list", label)),
    provider_pack("to_map", Label::Required, |fields, label| convert::parse(fields, "to_map", label)),
    provider_pack("unwrap", Label::Required, unwrap::parse),
    any_pack("rename", Label::Required, rename::parse),
    provider_pack("nest", Label::Required, nest::parse),
    any_pack("remove", Label::None, remove::parse),
    any_pack("gone", Label::None, remove::parse_gone),
    any_pack("respell", Label::None, respell::parse),
    provider_pack("prefix_id", Label::Optional, prefix_id::parse),
    provider_pack("read_back", Label::Required, read_back::parse),
    any_pack("fill", Label::Required, |fields, label| fill::parse(fields, label, false)),
    any_pack("pin", Label::Required, |fields, label| fill::parse(fields, label, true)),
    provider_pack("ignore", Label::Required, ignore::parse),
    any_pack("rewrite", Label::Optional, |fields, label| Ok(Box::new(RewriteItems::parse(fields, label)?))),
    any_pack("redirect", Label::Required, |fields, label| match fields.body.has("to_input") {
        true => calls::echo::parse(fields, label),
        false => Ok(Box::new(Redirect::parse(fields, label)?)),
    }),
    any_pack("change_type", Label::None, change_type::parse),
    provider_pack("extract", Label::None, extract::parse),
    provider_pack("become", Label::Required, r#become::parse),
    provider_pack("replace_principal", Label::None, replace_principal::parse),
    provider_pack("split_off", Label::Required, split_off::parse),
    provider_pack("switch_provider", Label::Required, switch_provider::parse),
    provider_pack("freeze_order", Label::Required, freeze_order::parse),
    provider_pack("number_keys", Label::Required, number_keys::parse),
    module_pack("regroup", Label::Required, calls::regroup::parse),
    module_pack("spread", Label::Required, calls::spread::parse),
    module_pack("split_call", Label::Required, calls::split_call::parse),
    module_pack("move_out", Label::Required, calls::move_out::parse),
    module_pack("moved", Label::None, |fields, _| Ok(Box::new(State::parse(fields, "moved")?))),
    module_pack("removed", Label::None, |fields, _| Ok(Box::new(State::parse(fields, "removed")?))),
    module_pack("import", Label::None, |fields, _| Ok(Box::new(State::parse(fields, "import")?))),
    any_pack("advise", Label::None, advise::parse),
];

/// A kind of block in a rule.
pub struct Keyword {
    pub name: &'static str,
    pub label: Label,
    /// Whether a pack for a provider may use it, and whether one for a module may.
    pub on_resources: bool,
    pub on_calls: bool,
    pub parse: Parse,
}

/// Called with each label that the block's own stands for, or with the empty one.
type Parse = fn(Fields, &str) -> Result<Box<dyn Operation>>;

#[derive(Clone, Copy)]
pub enum Label {
    None,
    Optional,
    Required,
}

const fn any_pack(name: &'static str, label: Label, parse: Parse) -> Keyword {
    Keyword { name, label, on_resources: true, on_calls: true, parse }
}

const fn provider_pack(name: &'static str, label: Label, parse: Parse) -> Keyword {
    Keyword { name, label, on_resources: true, on_calls: false, parse }
}

const fn module_pack(name: &'static str, label: Label, parse: Parse) -> Keyword {
    Keyword { name, label, on_resources: false, on_calls: true, parse }
}
