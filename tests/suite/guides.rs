//! Each guide's own case gives the same code in a pull request as on the command line.

use regrade::rewrite::{Catalog, examples};

use crate::support::*;

#[test]
fn each_guide_becomes_a_branch() {
    let google = "provider \"google\" {\n  version = \"~> 1.20\"\n}\n".to_owned();
    let guides = [
        (
            "rafay/node-group-maps",
            requiring("rafaysystems/rafay", "1.1.65"),
            "rafaysystems/rafay 1.1.65",
            "--cleanup",
            "rafay-1-cleanup",
        ),
        (
            "exoscale/kubelet-image-gc",
            requiring("exoscale/exoscale", "0.72.0"),
            "exoscale/exoscale 0.73.2",
            "",
            "exoscale-0.73",
        ),
        (
            "rancher2/stable-pool-order",
            requiring("rancher/rancher2", "13.1.4"),
            "rancher/rancher2 13.1.4",
            "--cleanup",
            "rancher2-0.0-cleanup",
        ),
        ("google/disk-key", google, "hashicorp/google 2.18.1", "", "google-2-first"),
        (
            "terraform/from-0-11",
            "provider \"widget\" {\n  version = \"~> 1.0\"\n}\n".to_owned(),
            "hashicorp/widget 2.0.0",
            "",
            "widget-2",
        ),
    ];
    let catalog = Catalog::new(&Catalog::built_in_files()).unwrap();
    for (rule, versions, release, flags, branch) in guides {
        let project = Project::new(&[("providers.tf", &versions)]);
        let example = examples(catalog.rule(rule).unwrap().1).unwrap().remove(0);
        example.before.iter().for_each(|(path, text)| project.write(path, text));
        let (provider, version) = release.split_once(' ').unwrap();
        project.use_dummy_mirror(provider, &[version]);
        project.commit();
        configure(&project, "[proof]\nlevel = \"none\"");
        project.regrade("serve --config ../config.toml --repo . --once").exits(0);
        let findings = project.upgrade(flags).findings();
        let is_edit = |finding: &String| {
            [format!("rewritten {rule} "), format!("review {rule} ")].iter().any(|start| finding.starts_with(start))
        };
        assert!(findings.iter().any(is_edit), "{findings:?}");
        project.commit();
        assert_eq!(project.git(&format!("diff regrade/{branch}")), "", "{rule}");
    }
}
