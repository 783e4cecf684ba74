//! What two plans from empty state show, side by side.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::finding::{code, code_list, counted, printable};
use crate::proof::UNKNOWN;

const MAX_VALUE_CHARS: usize = 120;
const MAX_GAPS_SHOWN: usize = 20;

/// Resources are counted as blocks, however many instances each has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Comparison {
    pub compared: usize,
    pub not_compared: Vec<String>,
    pub differences: Vec<Difference>,
    /// What the upgrade touched, and was not compared.
    #[serde(default)]
    pub gaps: Vec<Gap>,
    pub invented_variables: Vec<String>,
    pub variable_file: Option<String>,
    /// Each of these was compared too, by itself.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_variable_files: Vec<String>,
    /// The data sources whose answers were invented, and `(known after apply)` if such values were.
    pub stand_ins: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Difference {
    pub address: String,
    /// Empty where it is about the whole resource or output.
    pub attribute: String,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Gap {
    pub address: String,
    /// Empty where it is about the whole block.
    pub attribute: String,
    /// Backticks mark code.
    pub reason: String,
}

impl Difference {
    pub fn of_whole(address: &str, before: &str, after: &str) -> Self {
        let (before, after) = (before.to_owned(), after.to_owned());
        Self { address: printable(address), attribute: String::new(), before, after }
    }

    pub fn is_at_same_place(&self, other: &Self) -> bool {
        (&self.address, &self.attribute) == (&other.address, &other.attribute)
    }

    /// There are no `values` where they are sensitive.
    pub fn of_values(address: &str, attribute: String, values: Option<[Value; 2]>) -> Self {
        let [before, after] = values.map_or(["(sensitive)"; 2].map(str::to_owned), shown);
        Self { address: printable(address), attribute, before, after }
    }
}

impl Gap {
    pub const UNPLANNED: &str = "it was not planned on both sides";
    pub const UNPLANNED_EDIT: &str = "it was rewritten, and not planned on both sides";
    pub const UNPLANNED_ARGUMENTS: &str = "it was rewritten, and its arguments were not planned on both sides";

    pub fn of_whole(address: String, reason: &str) -> Self {
        Self { address, attribute: String::new(), reason: reason.to_owned() }
    }
}

/// Long values are cut to where they start to differ.
fn shown(values: [Value; 2]) -> [String; 2] {
    let texts = values.map(|value| match value.as_str() {
        Some(text) if text.starts_with(UNKNOWN) => printable(text),
        _ => printable(&value.to_string()),
    });
    let shared = texts[0].chars().zip(texts[1].chars()).take_while(|(a, b)| a == b).count();
    let skipped = if shared > MAX_VALUE_CHARS / 2 { shared - MAX_VALUE_CHARS / 4 } else { 0 };
    texts.map(|text| {
        let kept: String = text.chars().skip(skipped).take(MAX_VALUE_CHARS).collect();
        let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
        format!("{}{kept}{}", ellipsis(skipped > 0), ellipsis(text.chars().count() > skipped + MAX_VALUE_CHARS))
    })
}

/// The attribute goes after the address, and before the folder that may follow it.
fn place(address: &str, attribute: &str) -> String {
    if attribute.is_empty() {
        return code(address);
    }
    match address.split_once(" in ") {
        Some((block, dir)) if !block.contains('[') => code(format!("{block}.{attribute} in {dir}")),
        _ => code(format!("{address}.{attribute}")),
    }
}

/// Backticks mark code.
impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let place = place(&self.address, &self.attribute);
        write!(f, "{place} was {}, and is now {}", code(&self.before), code(&self.after))
    }
}

/// Backticks mark code.
impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} was not compared: {}", place(&self.address, &self.attribute), self.reason)
    }
}

impl Comparison {
    /// "compared 8 of 14 resources"
    pub fn coverage(&self) -> String {
        format!("compared {} of {}", self.compared, counted(self.compared + self.not_compared.len(), "resource"))
    }

    /// Each difference, then what was left out and made up. Backticks mark code.
    pub fn details(&self) -> Vec<String> {
        let mut lines: Vec<String> = self.differences.iter().map(ToString::to_string).collect();
        let mut gaps: Vec<&Gap> = self.gaps.iter().collect();
        // One error can keep many resources from being planned, and it says why, so it goes before them.
        gaps.sort_by_key(|gap| [Gap::UNPLANNED, Gap::UNPLANNED_EDIT, Gap::UNPLANNED_ARGUMENTS].contains(&&*gap.reason));
        lines.extend(gaps.iter().take(MAX_GAPS_SHOWN).map(ToString::to_string));
        if gaps.len() > MAX_GAPS_SHOWN {
            lines.push(format!("{} more were not compared", gaps.len() - MAX_GAPS_SHOWN));
        }
        let is_untouched = |name: &&String| self.gaps.iter().all(|gap| gap.address != **name);
        let lists: [(&str, Vec<&String>); 4] = [
            ("Not planned, and not touched", self.not_compared.iter().filter(is_untouched).collect()),
            ("Invented variables", self.invented_variables.iter().collect()),
            ("Stood in for", self.stand_ins.iter().collect()),
            ("Variables from", self.variable_file.iter().chain(&self.other_variable_files).collect()),
        ];
        for (title, names) in lists {
            if !names.is_empty() {
                lines.push(format!("{title}: {}", code_list(names)));
            }
        }
        lines
    }
}
