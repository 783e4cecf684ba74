//! `plan` on the real state. It takes no lock on the state, and writes nothing to it.

use crate::codebase::Address;
use crate::finding::folder;
use crate::proof::workdir::{PLAN_FILE, Workdir, as_diagnostics};
use crate::proof::{Diagnostic, Failure, Level, PlanSummary, Proof, StopReason, Workspace};
use crate::runner::{Env, has_0_11_code};

pub async fn plan([before, after]: [&Workdir<'_>; 2], workspace: &Workspace, proof: &mut Proof) {
    let (request, [original, upgraded]) = (&after.root.request, after.root.code());
    let module = upgraded.module(&request.module);
    if module.is_some_and(has_0_11_code) {
        return;
    } else if !module.is_some_and(|module| module.is_root()) {
        let why = "it has no backend, lock file or provider block, so it is taken for a module that others call";
        return proof.stop(StopReason::NoRoot, why);
    }
    tracing::info!("planning {}", folder(&request.module));
    // Where one code is proved by itself, or both sides have the new version, there is no base.
    let has_base = if request.after.is_empty() {
        upgraded.changed_since(original).next().is_some()
    } else {
        request.before != request.after
    };
    match run(after, workspace, request.plan_env.clone()).await {
        Ok(mut summary) => {
            if !summary.from_empty_state
                && !summary.is_no_op()
                && has_base
                && let Ok(base) = run(before, workspace, Env::new()).await
            {
                summary.mark_drift(&base);
            }
            (proof.level, proof.plan) = (Level::Plan, Some(summary));
            return;
        }
        Err(errors) => proof.errors = errors,
    }
    if proof.stop_for_download(after.fetch_error()) {
        return;
    }
    proof.mark_errors(&run(before, workspace, Env::new()).await.err().unwrap_or_default());
    if proof.has_new_errors() {
        (proof.level, proof.failure) = (Level::Plan, Some(Failure::Plan));
    } else {
        proof.stop(StopReason::CannotPlan, "it cannot be planned here, with or without the upgrade");
    }
}

async fn run(workdir: &Workdir<'_>, workspace: &Workspace, mut env: Env) -> Result<PlanSummary, Vec<Diagnostic>> {
    let mut flags = vec![format!("-out={PLAN_FILE}")];
    flags.extend(workspace.var_files.iter().map(|path| format!("-var-file={path}")));
    let mut plan = vec!["plan", "-input=false", "-lock=false", "-json"];
    plan.extend(flags.iter().map(String::as_str));
    if let Some(name) = &workspace.name {
        env.insert("TF_WORKSPACE".to_owned(), name.clone());
    }
    let (session, mut json) = (&workdir.session, String::new());
    for arguments in [&["init", "-input=false", "-no-color"], &plan[..], &["show", "-json", PLAN_FILE]] {
        match session.run_on_real_state(workdir.tool(), workdir.module(), arguments, &env).await {
            Ok(output) if output.succeeded => json = output.stdout,
            failed => {
                let mut errors = workdir.errors(failed);
                // With credentials, a provider's explanation may quote the state or the cloud.
                if !session.access.is_empty() {
                    for error in &mut errors {
                        error.detail.clear();
                    }
                }
                return Err(errors);
            }
        }
    }
    let summary = PlanSummary::of(&json, |_, _, _| true).map_err(as_diagnostics)?;
    if summary.changes.iter().all(|change| change.shifted.is_empty()) {
        return Ok(summary);
    }
    let schemas = workdir.schemas().await?;
    let is_list = |provider: &str, kind: &str, path: &[String]| {
        let schema = provider.parse().ok().and_then(|provider: Address| schemas.get(&provider)?.of("resource", kind));
        schema.is_some_and(|schema| schema.is_list_at(path))
    };
    PlanSummary::of(&json, is_list).map_err(as_diagnostics)
}
