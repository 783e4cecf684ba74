//! What single expressions become.

use super::simplified;
use crate::support::*;

const VARIABLES: &str = r#"
variable "on" {}
variable "flag" { type = bool }
variable "zone" { type = string }
variable "engine" { type = string }
variable "subnets" { type = list(string) }
variable "required" { type = bool }
resource "a" "switched" { count = var.required ? 1 : 0 }
"#;

/// The argument's new value, and any block below its own. `old` is the value that a person wrote.
fn result(header: &str, old: &str, new: &str) -> String {
    let [before, after] = [old, new].map(|value| format!("{header}\n  zones = {value}\n}}\n"));
    let text = simplified(VARIABLES, &before, &after);
    let value = text.split_once("zones = ").unwrap().1;
    value.replacen("\n}\n", "", 1).trim_end().to_owned()
}

fn argument(old: &str, new: &str) -> String {
    result("resource \"a\" \"main\" {", old, new)
}

#[test]
fn generated_expressions_are_shortened() {
    let zone = r#"var.on ? "Zone-Redundant" : "No-Zone""#;
    let zones =
        format!(r#"({zone}) == "Zone-Redundant" ? ["1", "2", "3"] : (({zone}) == "No-Zone" ? [] : [({zone})])"#);
    assert_eq!(argument(zone, &zones), r#"var.on ? ["1", "2", "3"] : []"#);
    for (generated, expected) in [
        (r#"(var.on ? "" : "a") == "" ? null : (var.on ? "" : "a")"#, r#"var.on ? null : "a""#),
        (r#"lower(var.flag ? "On" : "Off") == "on""#, "var.flag"),
        ("coalesce(var.required, false) ? [1] : []", "var.required ? [1] : []"),
        ("var.flag == null ? null : (var.flag ? 1 : null)", "coalesce(var.flag, false) ? 1 : null"),
        (r#"var.zone == null ? null : (var.zone == "" ? null : var.zone)"#, r#"var.zone == "" ? null : var.zone"#),
        ("!(length(var.subnets) > 0) ? 1 : 0", "length(var.subnets) == 0 ? 1 : 0"),
        ("[module.a.id][0]", "module.a.id"),
        ("[a.b[*].id][0][1]", "(a.b[*].id)[1]"),
        ("[for index in range(length(module.a.all)) : module.a.all[index].arn][1]", "module.a.all[1].arn"),
        (r#"concat(concat(["a"], ["b"]), var.subnets)"#, r#"concat(["a", "b"], var.subnets)"#),
        ("merge({ a = 1, b = 2 }, { b = 3 })", "{ a = 1, b = 3 }"),
        (r#""a-${"b-${var.zone}"}""#, r#""a-b-${var.zone}""#),
        ("{ a = {\n  } }", "{ a = {} }"),
    ] {
        assert_eq!(argument("null", generated), expected);
    }
}

#[test]
fn a_guard_a_conversion_and_what_a_person_wrote_stay() {
    for generated in [
        "var.subnets == null ? null : (length(var.subnets) > 0 ? var.subnets : null)",
        // The second test may be unknown in a plan that the first settles.
        r#"var.flag ? (var.zone == "a" ? 1 : 0) : 0"#,
        r#"(var.flag ? 1 : "a") == "1""#,
        "try([a.b[0].id, var.zone][1], null)",
        "var.flag ? /* why */ true : false",
    ] {
        assert_eq!(argument("null", generated), generated);
    }
    let own = format!("var.required == null ? true ? [\"{}\"][0] : 2 : (a.b.old)", "long".repeat(30));
    assert_eq!(argument(&own, &own.replace("old", "new")), own.replace("old", "new"));
    let own = "true ? [1 ,2][0] : 3";
    assert_eq!(argument(own, &format!("var.required == null ? null : [({own})]")), format!("[{own}]"));
}

#[test]
fn a_part_that_is_too_deep_or_repeated_gets_a_name() {
    let deep = r#"var.flag == null ? null : (var.flag ? (lower(var.engine) == "a" ? 1 : 2) : 3)"#;
    // The local would fail on null where the argument does not.
    assert_eq!(argument("null", deep), deep);
    let guarded = r#"var.engine == null ? null : (var.zone == "a" ? 1 : (lower(var.engine) == "a" ? 2 : 3))"#;
    assert_eq!(
        argument("null", guarded),
        r#"var.engine == null ? null : (var.zone == "a" ? 1 : local.zones_from_engine)
locals {
  zones_from_engine = var.engine == null ? null : (lower(var.engine) == "a" ? 2 : 3)
}"#
    );
    let for_each = "resource \"a\" \"main\" {\n  for_each = var.all\n";
    let chain = r#"each.value.zone == "a" ? 1 : (each.value.zone == "b" ? 2 : (each.value.zone == "c" ? 3 : 4))"#;
    let named = result(for_each, "null", chain);
    assert_has(&named, r#"each.value.zone == "a" ? 1 : local.zones_from_zone[each.key]"#);
    assert_has(&named, r#"{ for key, value in var.all : key => value.zone == "b" ? 2 : (value.zone == "c" ? 3 : 4) }"#);

    let own = r#"lookup(a.b.settings_by_region, "availability_zone", null)"#;
    let repeated = format!("{own} == null ? null : [{own}]");
    let taken = "locals {\n  main_zones_input = 1\n}\nresource \"a\" \"main\" {";
    assert_has(
        &result(taken, own, &repeated),
        &format!("[local.main_zones_input_2]\nlocals {{\n  main_zones_input_2 = {own}"),
    );
    // A data source would no longer wait for the resource, and with `count` the part may never be evaluated.
    for header in ["data \"a\" \"main\" {", "resource \"a\" \"main\" {\n  count = var.size\n"] {
        assert!(!result(header, own, &repeated).contains("local"));
    }
}

#[test]
fn a_long_expression_is_spread_over_lines() {
    let long = |text: &str| argument("null", &text.replace('@', &"x".repeat(50))).replace(&"x".repeat(50), "@");
    for (generated, expected) in [
        (r#"var.on ? ["a@", "b@"] : []"#, "var.on ? [\n    \"a@\",\n    \"b@\",\n  ] : []"),
        ("var.on ? var.a@ : var.b@", "(\n    var.on\n    ? var.a@\n    : var.b@\n  )"),
        ("var.on ? var.a@ : (var.flag ? var.b@ : 1)", "(\n    var.on ? var.a@ :\n    var.flag ? var.b@ :\n    1\n  )"),
        ("[for it in var.a@ : it.b if it.c@]", "[\n    for it in var.a@ : it.b\n    if it.c@\n  ]"),
        (r#""/a/${var.a@}/b/${var.b@}""#, "format(\n    \"/a/%s/b/%s\",\n    var.a@,\n    var.b@,\n  )"),
    ] {
        assert_eq!(long(generated), expected);
    }
}
