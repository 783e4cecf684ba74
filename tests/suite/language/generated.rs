//! Random 0.11 modules that are well typed, so that 0.11 gives each output a value.

use proptest::prelude::*;
use proptest::sample::select;

type Code = BoxedStrategy<String>;

fn one_of(texts: &[&str]) -> Code {
    select(texts.iter().map(|text| text.to_string()).collect::<Vec<_>>()).boxed()
}

/// In a pattern, `I`, `B`, `S`, `L` and `M` after a `#` stand for an integer, a boolean, a string, a list and a map.
fn filled(patterns: &[&str], depth: u32) -> Code {
    let fill = move |pattern: String| {
        let mut parts = pattern.split('#').map(str::to_owned);
        let start = Just(parts.next().unwrap()).boxed();
        parts.fold(start, |text, part| {
            let hole = expression(part.chars().next().unwrap(), depth);
            (text, hole).prop_map(move |(text, hole)| format!("{text}{hole}{}", &part[1..])).boxed()
        })
    };
    one_of(patterns).prop_flat_map(fill).boxed()
}

fn expression(kind: char, depth: u32) -> Code {
    let (leaves, patterns): (&[&str], &[&str]) = match kind {
        'I' => (
            &[
                "7",
                "2",
                "0",
                "12",
                "var.number",
                "var.signed",
                "var.flag",
                "var.typed_flag",
                "local.number",
                "var.numbers[1]",
                r#""3""#,
            ],
            &[
                "#I + #I",
                "#I - #I",
                "(#I - #I)",
                "#I * #I",
                "(#I / 2)",
                "(#I / (length(#L) + 1))",
                "(#I % 3)",
                "-(#I)",
                "length(#L)",
                "length(#S)",
                "length(#M)",
                "(#B ? #I : #I)",
                "signum(#I)",
                "floor(#I * 1.5)",
                "ceil((#I + 0) / 4.0)",
                "(#B ? 1 : 2.5 * #I)",
                r#"lookup(var.counts, "a", #I)"#,
                r#""${#I}""#,
            ],
        ),
        'B' => (
            &["true", "false", "var.flag", "var.typed_flag", "var.word_flag", "local.flag", "var.bit"],
            &[
                "(#I + 0 == #I)",
                "(#I < #I)",
                "(#I >= #I)",
                "(#S == #S)",
                "(#S != #S)",
                r#"("${#I}" == #I)"#,
                "(!#B == #B)",
                "(#B && #B)",
                "(#B || #B)",
                "!#B",
                "contains(#L, #S)",
                "(#B ? #B : false)",
                "(var.flag == true)",
                r#"(var.word_flag == "true")"#,
                "(var.number == 7)",
                r#"(var.flag == "1")"#,
            ],
        ),
        'S' => (
            &[
                r#""a""#,
                r#""""#,
                r#""1""#,
                r#""true""#,
                r#""$$x %{y} $${z}""#,
                r#""q\"\\\n""#,
                "var.word",
                "var.flag",
                "var.number",
                "var.typed_flag",
                "local.flag",
                "local.number",
                "local.bare",
                "var.dollars",
            ],
            &[
                r#""<${#I}>""#,
                r#""${#B}""#,
                r#""${#S}-${#B}$$${#S}""#,
                "upper(#S)",
                "coalesce(#S, #S)",
                r#"join("/", #L)"#,
                "(#B ? #S : #S)",
                "lookup(#M, #S, #S)",
                r#"lookup(#M, "a", "none")"#,
                r#"element(concat(#L, list("end")), 3)"#,
                "jsonencode(#L)",
                "jsonencode(#M)",
                "jsonencode(#S)",
                r#"format("%s:%03d", #S, #I + 0)"#,
                r#"replace(#S, "1", "one")"#,
                r#"format("%v/%v", var.account, #I + 4000000)"#,
                r#""v${#B ? var.release : 2.5}""#,
                "md5(#S)",
                r#"var.mixed["a"]"#,
            ],
        ),
        'L' => (
            &["var.words", "var.numbers", "var.empty", "local.list", "list()", "local.spliced"],
            &[
                "list(#S, #S)",
                "concat(#L, #L)",
                "compact(#L)",
                "distinct(#L)",
                "sort(#L)",
                r#"split("-", #S)"#,
                "keys(#M)",
                "values(#M)",
                "coalescelist(#L, #L)",
                r#"formatlist("[%s]", #L)"#,
                "flatten(list(#L, #L))",
                "slice(concat(#L, var.words), 0, 1)",
            ],
        ),
        _ => (
            &["var.mixed", "var.counts", "local.map", "map()"],
            &[
                r#"map("a", #S, "k${#I}", #S)"#,
                r#"map("a", #I, "b", #B)"#,
                "merge(#M, #M)",
                r#"zipmap(list("a", "b"), list(#S, #S))"#,
            ],
        ),
    };
    match depth.checked_sub(1) {
        None => one_of(leaves),
        Some(depth) => prop_oneof![1 => one_of(leaves), 4 => filled(patterns, depth)].boxed(),
    }
}

const DECLARATIONS: &str = r#"
variable "flag" { default = true }
variable "typed_flag" { type = "string", default = false }
variable "word_flag" { default = "true" }
variable "bit" { default = 1 }
variable "number" { default = 7 }
variable "signed" { default = -5 }
variable "account" { default = 123456789012 }
variable "release" { default = "5.10" }
variable "word" {}
variable "dollars" { default = "$$ $${a} %%{b}" }
variable "words" { default = ["b", "", "a"] }
variable "numbers" { type = "list", default = [10, 011, true] }
variable "empty" { default = [] }
variable "counts" { type = "map", default = { a = 4, b = 0x10 } }
variable "mixed" { default { a = true, b = 1.50, "c.d" = "x" } }

locals {
  flag    = "${var.number > 3}"
  bare    = false
  number  = "${var.number * 3}"
  list    = [1, "two", "${var.number + 1}", "${var.number == 7}"]
  spliced = ["${var.words}", ["x", "${var.numbers}"], "${var.flag}"]
  map { a = "${var.flag}" b = 2 }
}
"#;

/// A module's code, with an output `o0`, `o1`… for each value, and the arguments to call it with.
pub fn module(outputs: usize) -> impl Strategy<Value = (String, String)> {
    let values = [
        r#""${#I}""#,
        r#""${#B}""#,
        r#""${#S}""#,
        r#""${#L}""#,
        r#""${#M}""#,
        r#"["${#L}", "${#S}"]"#,
        r#"["${#L}"]"#,
        r#"{ "k${#I}" = "${#S}" }"#,
        "<<END\n  a $$ ${#I}\n  END",
        "<<-END\n    a ${#S}\n      %{b}\n  END",
        "<<-END\n  ${#B}\n    b\n  END",
    ];
    let arguments = (
        one_of(&["\"w\"", "5", "true", "\"${1 + 1}\""]),
        one_of(&[
            "",
            "flag = false",
            "flag = \"1\"",
            "typed_flag = true",
            "number = \"9\"",
            "bit = false",
            "word_flag = \"${1 > 2}\"",
            "counts { a = true }",
        ]),
    );
    (proptest::collection::vec(filled(&values, 2), outputs), arguments).prop_map(|(values, (word, other))| {
        let outputs = values
            .iter()
            .enumerate()
            .map(|(index, value)| format!("\noutput \"o{index}\" {{\n  value = {value}\n}}\n"));
        (DECLARATIONS.to_owned() + &outputs.collect::<String>(), format!("word = {word}\n  {other}"))
    })
}
