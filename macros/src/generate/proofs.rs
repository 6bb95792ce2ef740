//! Has the front end prove and print the kernels of a `safe mod`.

use clhpp_front::{Diagnostic, Help, Kernel, Object, Passing, Safe, compile_accepted};

use super::instance::prefix;
use super::plan::{Launcher, Plan};
use crate::advice::{advice, explain};
use crate::reader::plain;

/// What becomes of one kernel.
pub enum Verdict {
    Safe,
    Unchecked,
    /// With the reason, and the way out.
    Refused(String),
}

pub struct Proofs {
    /// For each launcher.
    pub verdicts: Vec<Verdict>,
    /// For each instance.
    pub instances: Vec<Safe>,
}

impl Proofs {
    /// A refused kernel is an error only where it is launched, unless no other is left.
    pub fn new(plan: &Plan) -> Result<Self, Vec<String>> {
        let unchecked: Vec<String> = plan.input.unchecked.iter().map(plain).collect();
        let position = |name: &str| plan.launchers.iter().position(|it| it.kernel.name == name);
        if let Some(name) = unchecked.iter().find(|name| position(name).is_none()) {
            return Err(vec![format!("there is no kernel `{name}` to leave unchecked")]);
        }
        let mut verdicts: Vec<Verdict> =
            plan.launchers.iter().map(|it| by_signature(it.kernel, &unchecked)).collect();
        let mut instances: Vec<Safe> = Vec::new();
        for (index, instance) in plan.instances.iter().enumerate() {
            let wanted =
                plan.launchers.iter().zip(&verdicts).filter(|it| matches!(it.1, Verdict::Safe));
            let kernels: Vec<&Kernel> = wanted.filter_map(|it| it.0.variants[index]).collect();
            let message = |it: &Diagnostic| prefix(plan.input, &instance.arguments) + &explain(it);
            let (safe, refusals) = compile_accepted(&instance.module, &kernels)
                .map_err(|errors| Vec::from_iter(errors.iter().map(message)))?;
            for refusal in &refusals {
                if let Some(at) = refusal.kernel.as_deref().and_then(position) {
                    verdicts[at] = Verdict::Refused(message(refusal));
                }
            }
            instances.push(safe);
        }
        let reasons = verdicts.iter().map(|verdict| match verdict {
            Verdict::Refused(reason) => Some(reason.clone()),
            _ => None,
        });
        reasons.collect::<Option<Vec<String>>>().map_or(Ok(Self { verdicts, instances }), Err)
    }

    /// What the kernel checks as it runs, in any instance.
    pub fn checked_accesses(&self, launcher: &Launcher) -> Vec<&String> {
        let mut all: Vec<&String> = Vec::new();
        for safe in &self.instances {
            let at = safe.compiled.checks.iter().position(|it| it.kernel == launcher.kernel.name);
            for access in at.into_iter().flat_map(|at| &safe.checked_accesses[at]) {
                if !all.contains(&access) {
                    all.push(access);
                }
            }
        }
        all
    }

    /// A warning for each kernel that is not valid on some drivers. The source's own `#error` gets none.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.instances.iter().flat_map(|safe| &safe.warnings).filter_map(|warning| {
            let Some(Help::Unchecked { branch, .. }) = &warning.help else { return None };
            let name: &str = branch.as_deref().unwrap_or("NAME");
            Some(format!(
                "{warning}. The build fails on a driver that takes this branch; leave it out with `undef {name};`"
            ))
        })
    }
}

fn by_signature(kernel: &Kernel, unchecked: &[String]) -> Verdict {
    let is_unsafe =
        |passing| matches!(passing, Passing::Pipe(_) | Passing::Object(Object::DeviceCommandQueue));
    if unchecked.contains(&kernel.name) {
        Verdict::Unchecked
    } else if kernel.parameters.iter().any(|parameter| is_unsafe(parameter.passing)) {
        let help = Help::Unchecked { kernel: kernel.name.clone(), branch: None };
        Verdict::Refused(format!(
            "kernel `{}` cannot be launched safely: it takes a pipe or a queue\n{}",
            kernel.name,
            advice(&help)
        ))
    } else {
        Verdict::Safe
    }
}
