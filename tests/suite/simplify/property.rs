//! Random expressions, of the kinds that rules put together. The real terraform evaluates each as it was and as it
//! became, for many values of the variables.

use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use regrade::hcl::Document;
use serde_json::{Value, json};

use super::bounds::long_lines;
use super::simplified;
use crate::support::*;

const CASES: usize = 400;
const INPUTS: usize = 16;

const VARIABLES: &str = r#"
variable "zone" { type = string }
variable "engine_version" { type = string }
variable "is_on" { type = bool }
variable "is_public" { type = bool }
variable "size" { type = number }
variable "subnets" { type = list(string) }
variable "untyped" {}
variable "name" {
  type     = string
  nullable = false
}
"#;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Text,
    Test,
    List,
}

/// The smallest expressions of each kind, and then the others. `$T`, `$B` and `$L` stand for a text, a test and a list,
/// and `$X` for one text wherever it occurs.
fn forms(kind: Kind) -> [&'static str; 2] {
    match kind {
        Kind::Text => [
            r#"var.zone ; var.zone ; var.engine_version ; var.name ; each.value ; var.untyped ; "a" ; "a" ; "B" ; "" ; null"#,
            r#"$B ? $T : $T ; $B ? $T : $T ; $B ? "a" : "B" ; $B ? $T : null ; $X == null ? null : $X ; $X == null ? $T : lower($X) ;
            $X == "" ? null : $X ; $X == null ? null : ($X == "a" ? $T : ($X == "B" ? $T : $X)) ; $B ? 1 : $T ; upper($T) ;
            $X == null ? null : split("_", $X)[0] ; $L[0] ; [$T][0] ; [$T, $T][1] ; try($T, "caught") ; coalesce($T, "a") ;
            "x-${$T}" ; "x-${"y-${$T}"}" ; merge({ a = $T, b = $T }, merge({ b = $T }, {})).b ; lookup({ a = "B" }, $X, $X) ; $B ? $X : ($B ? $X : $T) ; $B ? ($B ? $T : $X) : $X ;
            try([for index in range(length(var.subnets)) : var.subnets[index]][0], "none")"#,
        ],
        Kind::Test => [
            r#"var.is_on ; var.is_on ; var.is_public ; var.zone == null ; var.zone != null ; var.zone == "a" ; var.is_on == null ;
            var.subnets == null ; var.size > 0 ; var.untyped ; true ; false"#,
            r#"$T == "a" ; $T != "" ; $T == null ; $T == "1" ; !$B ; $B && $B ; $B || $B ; $B ? $B : $B ; $B ? true : false ;
            $B ? false : $B ; $B ? $B : true ; coalesce($B, false) ; coalesce($B ? true : null, false) ; length($L) > 0 ;
            var.is_on == null ? false : var.is_on ; var.is_on == null ? $B : !var.is_on ; $B == true ; can($T) ;
            var.subnets == null ? false : length(var.subnets) > 0 ; $X == null ? false : $X == "a" ; contains(["a", "B"], $T)"#,
        ],
        Kind::List => [
            r#"var.subnets ; var.subnets ; [] ; ["1", "2", "3"] ; null"#,
            r#"$B ? $L : $L ; $B ? $L : [] ; [$T] ; $X == null ? null : [$X] ; var.subnets == null ? [] : $L ;
            concat(concat($L, [$T]), [$T]) ; [for item in $L : item] ; [for item in $L : $T if $B] ;
            $X == "a" ? ["1", "2", "3"] : ($X == "B" ? [] : [$X])"#,
        ],
    }
}

struct Generator {
    random: StdRng,
    /// Rules repeat what they read, so parts are used again.
    made: Vec<(Kind, String)>,
}

impl Generator {
    fn expression(&mut self, kind: Kind, depth: usize) -> String {
        let earlier: Vec<&String> =
            self.made.iter().filter(|(other, _)| *other == kind).map(|(_, text)| text).collect();
        if let Some(text) = earlier.choose(&mut self.random).filter(|_| self.random.gen_bool(0.3)) {
            return (*text).clone();
        }
        let is_compound = depth > 0 && (self.made.is_empty() || self.random.gen_bool(0.7));
        let choices: Vec<&str> = forms(kind)[usize::from(is_compound)].split(';').map(str::trim).collect();
        let mut text = (*choices.choose(&mut self.random).unwrap()).to_owned();
        for (hole, kind, count) in
            [("$X", Kind::Text, usize::MAX), ("$B", Kind::Test, 1), ("$T", Kind::Text, 1), ("$L", Kind::List, 1)]
        {
            while text.contains(hole) {
                let part = self.expression(kind, depth - 1);
                text = text.replacen(hole, &if part.contains(' ') { format!("({part})") } else { part }, count);
            }
        }
        // As `terraform fmt` writes them.
        let text = text.replace(" in (", " in(").replace(" if (", " if(");
        self.made.push((kind, text.clone()));
        text
    }
}

/// An expression that gives "same" if the simplified code has the value of `old`, and "void" where `old` has none.
fn comparison(old: &str, result: &Document, conversion: &str) -> String {
    let mut blocks = result.body.blocks();
    let mut new = result.source(&blocks.next().unwrap().body.value("value").unwrap().span).to_owned();
    // A local is evaluated whether or not its reader takes it.
    let mut locals = String::new();
    for local in blocks.flat_map(|block| block.body.attributes()).collect::<Vec<_>>().into_iter().rev() {
        let (name, value) = (format!("local.{}", local.name), result.source(&local.value.span));
        [new, locals] = [new, format!("{locals}{name}, ")].map(|text| text.replace(&name, &format!("({value})")));
    }
    let (old, new) = (format!("{conversion}({old})"), format!("{conversion}([[{locals}], {new}][1])"));
    format!("can({old}) ? try({old} == {new} ? \"same\" : \"differs\", \"fails\") : \"void\"")
}

fn inputs(random: &mut StdRng) -> Value {
    let choices = json!({
        "zone": [null, "a", "B", ""],
        "engine_version": [null, "a_1", "B"],
        "is_on": [null, true, true, false, false],
        "is_public": [null, true, false],
        "size": [null, 0, 2],
        "subnets": [null, [], ["a"], ["B", "a"]],
        "untyped": [null, "a", "true", 1, true, false],
        "name": ["a", ""],
    });
    let mut chosen = |values: &Value| values.as_array().unwrap().choose(random).unwrap().clone();
    choices.as_object().unwrap().iter().map(|(name, values)| (name.clone(), chosen(values))).collect()
}

/// Set `REGRADE_SEED` to try other expressions.
#[test]
fn simplifying_keeps_each_value_and_adds_no_error() {
    let seed = std::env::var("REGRADE_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (project, mut random) = (Project::new(&[]), StdRng::seed_from_u64(seed));
    let (mut cases, mut comparisons, mut shorter, mut named) = (Vec::new(), String::new(), 0, 0);
    while cases.len() < CASES {
        let (kind, conversion) =
            [(Kind::Text, "tostring"), (Kind::Test, "tobool"), (Kind::List, "jsonencode")][cases.len() % 3];
        let mut generator = Generator { random: StdRng::seed_from_u64(random.r#gen()), made: Vec::new() };
        let value = generator.expression(kind, random.gen_range(2..=3));
        let (header, conversion) = match random.gen_range(0..3) {
            _ if value.len() > 600 => continue,
            _ if value.contains("each.") => ("resource \"a\" \"b\" {\n  for_each = { key = var.zone }\n", conversion),
            // Nothing converts an output.
            0 => ("output \"b\" {", ""),
            _ => ("resource \"a\" \"b\" {", conversion),
        };
        // A person wrote one of its parts.
        let (_, own) =
            generator.made.choose(&mut random).filter(|(_, own)| *own != value).unwrap_or(&generator.made[0]);
        let [before, after] = [own, &value].map(|value| format!("{header}\n  value = {value}\n}}\n"));
        let result = Document::parse(simplified(VARIABLES, &before, &after)).unwrap();
        shorter += usize::from(result.text.len() < after.len());
        named += usize::from(result.text.contains("locals"));
        comparisons += &format!("{},\n", comparison(&value, &result, conversion));
        // A string, and what the person wrote, stay on one line.
        if !value.contains("${") && own.len() < 60 {
            let values = result.body.blocks().flat_map(|block| block.body.attributes());
            assert_eq!(
                values.flat_map(|it| long_lines(&result, &it.value)).collect::<Vec<_>>(),
                [""; 0],
                "{}",
                result.text
            );
        }
        if !value.contains("${") {
            project.write(&format!("results/{}.tf", cases.len()), &result.text);
        }
        cases.push(format!("{before}{after}{}", result.text));
    }
    let each = "[for each in [{ key = \"key\", value = var.zone }]";
    project.write(
        "compare/main.tf",
        format!("{VARIABLES}output \"all\" {{\nvalue = {each} : [\n{comparisons}]][0]\n}}\n"),
    );
    let (all, mut root): (Vec<Value>, String) = ((0..INPUTS).map(|_| inputs(&mut random)).collect(), String::new());
    for (at, values) in all.iter().enumerate() {
        let arguments: Vec<String> =
            values.as_object().unwrap().iter().map(|(name, it)| format!("{name} = {it}\n")).collect();
        root += &format!("module \"m{at}\" {{\nsource = \"./compare\"\n{}}}\n", arguments.concat());
        root += &format!("output \"m{at}\" {{ value = module.m{at}.all }}\n");
    }
    project.write("main.tf", root);
    let (plan, mut same, mut faults) = (project.plan(), 0, Vec::new());
    for (position, case) in cases.iter().enumerate() {
        let verdict =
            |at: usize| plan["planned_values"]["outputs"][format!("m{at}")]["value"][position].as_str().unwrap();
        same += (0..INPUTS).filter(|at| verdict(*at) == "same").count();
        let fault = (0..INPUTS).find(|at| !["same", "void"].contains(&verdict(*at)));
        faults.extend(fault.map(|at| format!("it {} for {}:\n{case}", verdict(at), all[at])));
    }
    println!("{shorter} of {CASES} are shorter, {named} have a local, and {same} values are the same");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(shorter > CASES / 3 && named > CASES / 40 && same > CASES * INPUTS / 3);
    project.terraform("fmt -check -diff results");
}
