//! Packs that people write for their own modules, and modules whose callers must follow.

use crate::support::*;

#[test]
fn the_manuals_pack_passes_its_examples() {
    let folder = checkout().join("examples/packs");
    assert_has(&Project::new(&[]).regrade(&format!("rules test {}", folder.display())).exits(0).stdout, "4 passed");
}

#[test]
fn a_modules_pack_moves_its_callers_in_a_branch_of_their_own() {
    let (project, publisher, source) = (Project::new(&[]), Publisher::start(), "acme/library/null");
    publisher.module(source, "1.0.0", &[("main.tf", "variable \"name\" {}\noutput \"label\" { value = var.name }\n")]);
    let second = "variable \"title\" {}\noutput \"heading\" { value = upper(var.title) }\n";
    publisher.module(source, "2.0.0", &[("main.tf", second)]);
    project.configure_terraform(&publisher.hosts());
    let rule = "rename \"name\" { to = \"title\" }\nredirect \"label\" { to = new.heading }";
    project.write(
        "../packs/library.hcl",
        format!("module = \"{source}\"\nname = \"library\"\nsince = \"2.0.0\"\nrule \"title\" {{\nwhy = \"Renamed.\"\n{rule}\n}}\n"),
    );
    let caller = |version: &str, input: &str, output: &str| {
        format!(
            "module \"a\" {{\n  source  = \"{source}\"\n  version = \"{version}\"\n\n  {input} = \"x\"\n}}\n\noutput \"o\" {{\n  value = module.a.{output}\n}}\n"
        )
    };
    let test = |output: &str| {
        format!(
            "override_module {{\n  target  = module.a\n  outputs = {{ {output} = \"x\" }}\n}}\n\n\
             run \"a\" {{\n  assert {{\n    condition     = module.a.{output} == \"x\"\n    error_message = \"No.\"\n  }}\n}}\n"
        )
    };
    let readme = |version: &str| {
        format!("## Modules\n\n| Name | Source | Version |\n|--|--|--|\n| a | {source} | {version} |\n")
    };
    project.write("main.tf", caller("1.0.0", "name", "label"));
    project.write("a.tftest.hcl", test("label"));
    project.write("README.md", readme("1.0.0"));
    project.commit();
    configure(&project, "[proof]\nlevel = \"none\"\n[upgrade]\nrule_folders = [\"../packs\"]");
    project.regrade("serve --config ../config.toml --repo . --once").exits(0);

    let upgraded = project.regrade("upgrade --proof validate --format json --rule-folder ../packs").exits(0).json();
    assert_eq!(project.read("main.tf"), caller("2.0.0", "title", "heading"));
    assert_eq!((project.read("a.tftest.hcl"), project.read("README.md")), (test("heading"), readme("2.0.0")));
    assert_eq!((&upgraded["proofs"][0]["level"], &upgraded["proofs"][0]["passed"]), (&"validate".into(), &true.into()));
    assert_eq!(project.git("diff regrade/module-library-2"), "");
}

#[test]
fn a_module_whose_callers_must_import_is_marked_as_breaking() {
    let secret = "resource \"kubernetes_namespace\" \"a\" {\n  metadata {\n    name = \"a\"\n  }\n}\n";
    let project = Project::new(&[("main.tf", &(requiring("hashicorp/kubernetes", "3.1.0") + secret))]);
    project.use_dummy_mirror("hashicorp/kubernetes", &["3.1.0"]);
    project.commit();
    configure(&project, "[proof]\nlevel = \"none\"");
    project.regrade("serve --config ../config.toml --repo . --once").exits(0);
    let message = project.git("log -1 --format=%B regrade/kubernetes-3-cleanup");
    assert!(message.starts_with("Breaking: ") && message.contains("\nBREAKING CHANGE: "), "{message}");
    assert_has(&project.git("show regrade/kubernetes-3-cleanup:main.tf"), "destroy = false");
    assert_has(&project.upgrade("--cleanup").stdout, "for_each = module.NAME.import_kubernetes_namespace_v1_a");
}

#[test]
fn code_for_both_releases_is_not_taken_for_old_and_an_override_is_not_undone() {
    let both = "resource \"widget_subnet\" \"a\" {}\n\nresource \"widget_ip\" \"a\" {}\n\nresource \"widget_vault\" \"a\" {\n  \
        method = lookup(var.methods, \"a\", \"static\")\n}\n\nlocals {\n  is_off = try(widget_subnet.a.enforce, false)\n}\n";
    let project = Project::new(&[("main.tf", &(requiring("hashicorp/widget", ">= 1.0") + both))]);
    project.use_dummy_mirror("hashicorp/widget", &["2.0.0"]);
    let ran = project.upgrade(&format!("--rule-folder {}", checkout().join("tests/packs").display()));
    assert!(ran.findings().contains(&"note widget/pin main.tf:11".to_owned()), "{:?}", ran.findings());
    assert!(!project.read("main.tf").contains("Basic"));

    let instance = |address: &str| format!("resource \"aws_instance\" \"a\" {{\n  private_ip = \"{address}\"\n}}\n");
    let base = requiring("hashicorp/aws", "3.74.1") + &instance("10.0.0.5");
    let project = Project::new(&[("main.tf", &base), ("override.tf", &instance(""))]);
    project.use_dummy_mirror("hashicorp/aws", &["4.0.0"]);
    assert_has(&project.upgrade("").exits(1).stdout, "would bring the other value in");
    assert_eq!(project.read("override.tf"), instance(""));
}

#[test]
fn a_default_is_not_pinned_for_a_release_that_never_had_it() {
    for (from, is_pinned) in [("3.25.0", false), ("4.84.0", true)] {
        let nat = "resource \"google_compute_router_nat\" \"a\" {\n  source_subnetwork_ip_ranges_to_nat = \"x\"\n}\n";
        let project = Project::new(&[("main.tf", &(requiring("hashicorp/google", from) + nat))]);
        project.use_dummy_mirror("hashicorp/google", &["5.0.0"]);
        project.upgrade("").exits(0);
        assert_eq!(project.read("main.tf").contains("enable_endpoint_independent_mapping"), is_pinned, "{from}");
    }
}

#[test]
fn a_call_does_not_move_past_a_release_whose_rules_do_not_run() {
    let library = Project::new(&[]);
    for (tag, input) in [("v1.4.0", "a"), ("v2.0.0", "a"), ("v3.0.0", "b")] {
        library.write("main.tf", format!("variable \"{input}\" {{}}\nvariable \"logs\" {{ default = true }}\n"));
        library.commit();
        library.git(&format!("tag {tag}"));
    }
    let source = format!("git::file://{}", library.dir().display());
    let pack = |since: &str, rule: &str| format!("module = \"{source}\"\nname = \"net\"\nsince = \"{since}\"\n{rule}");
    let two = pack("2.0.0", "rule \"two\" {\nwhy = \"x\"\npin \"logs\" { value = false }\n}\n");
    let three = pack("3.0.0", "rule \"three\" {\nwhy = \"x\"\nrename \"a\" { to = \"b\" }\n}\n");
    let call = &*format!("module \"n\" {{\n  source = \"{source}?ref=v1.4.0\"\n  a      = 1\n}}\n");
    let project = Project::new(&[("main.tf", call), ("../packs/2.hcl", &two), ("../packs/3.hcl", &three)]);
    project.upgrade("--rule-folder ../packs --rule net/three").exits(0);
    assert_eq!(project.read("main.tf"), call);
    project.upgrade("--rule-folder ../packs --rule net").exits(0);
    assert_has(&project.read("main.tf"), "ref=v3.0.0\"\n  b      = 1\n  logs   = false");
}
