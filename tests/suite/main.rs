//! Tests that run the `regrade` binary against real terraform, providers, git, Postgres and Gitea.
//! `scripts/test` installs those. One binary holds them all, since each takes long to link.

mod advice;
mod bad_input;
mod commands;
mod compare;
mod constraints;
mod dashboard;
mod effects;
mod forges;
mod gate;
mod google;
mod guides;
mod helm;
#[cfg(target_os = "linux")]
mod interruptions;
mod language;
mod lines;
mod locks;
mod majors;
mod module_upgrades;
mod modules;
mod monorepo;
mod moto;
mod other_files;
mod own_packs;
mod parsing;
mod programs;
mod proof;
mod rancher;
mod readers;
mod registries;
mod remote_modules;
mod report;
mod roots;
mod rules;
mod sandbox;
mod sarif;
mod service;
mod simplify;
mod support;
mod terragrunt;
mod unreadable;
mod version_in_use;
mod without_a_pack;
