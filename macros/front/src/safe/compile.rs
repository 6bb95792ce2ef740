//! Proves and prints the kernels of a source, and describes them for their launchers.

use clhpp_check::{Check, Compiled, Form, Formula, Parameter, Passing, Refusal};

use super::source::{Source, Tree};
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result, Span};
use crate::flow::{self, facts::Facts};
use crate::limits;
use crate::print::items::Items;
use crate::print::printer::{Defences, PRELUDE, Printer};
use crate::print::sites::{Sites, literal};
use crate::prove::code::{Code, Number, YES};
use crate::prove::encode::encode;
use crate::prove::trial::Failure;
use crate::prove::verdict::{Defence, Verdict, prove};
use crate::signature::model::{Kernel, Module};
use crate::tree::node::Variable;
use crate::tree::types::{Space, Type};

/// The kernels of a module, ready for safe launches.
#[derive(Debug, Default)]
pub struct Safe {
    /// What a launcher needs.
    pub compiled: Compiled,
    /// For each kernel, the accesses that it checks as it runs, such as `` `x[col[j]]` at sparse.cl:6 ``.
    pub checked_accesses: Vec<Vec<String>>,
    /// What fails to build on some drivers.
    pub warnings: Vec<Diagnostic>,
}

struct Analysed<'a> {
    tree: &'a Tree,
    facts: Facts,
    verdict: Verdict,
}

struct Compiler<'a> {
    source: &'a Source,
    steps: usize,
    sites: Sites,
    /// Of the proved text, and of the checked one.
    items: [Items; 2],
}

pub fn compile(module: &Module, kernels: &[&Kernel]) -> std::result::Result<Safe, Vec<Diagnostic>> {
    let source = Source::read(module, kernels)?;
    let mut compiler =
        Compiler { source: &source, steps: 0, sites: Sites::default(), items: Default::default() };
    let (mut checks, mut checked_accesses, mut refusals) =
        (Vec::<Check>::new(), Vec::new(), Vec::new());
    for (index, kernel) in kernels.iter().enumerate() {
        match compiler.kernel(index, &kernel.name) {
            Ok((check, accesses)) => {
                checks.push(check);
                checked_accesses.push(accesses);
            }
            Err(error) => refusals.push(source.refusal(kernel, &error, None)),
        }
    }
    if !refusals.is_empty() {
        return Err(refusals);
    }
    let names: Vec<&str> = kernels.iter().map(|kernel| &*kernel.name).collect();
    let compiled = Compiled {
        text: source.text(PRELUDE, &compiler.items[0], None).into(),
        checked_text: source.text(PRELUDE, &compiler.items[1], Some(&names)).into(),
        sites: compiler.sites.text.into(),
        checks: checks.into(),
    };
    Ok(Safe { compiled, checked_accesses, warnings: source.warnings() })
}

impl Compiler<'_> {
    /// A launch does not know which of a kernel's trees the driver has, so its check covers them all.
    fn kernel(&mut self, index: usize, name: &str) -> Result<(Check, Vec<String>)> {
        let (source, mut proof, mut trial) = (self.source, Code::new(), Code::new());
        let mut all: Vec<Analysed> = Vec::new();
        for tree in &source.trees[index] {
            let facts = flow::analyse(source.unit(tree), &tree.functions, &mut self.steps)?;
            all.push(Analysed {
                tree,
                verdict: prove(source.unit(tree), &facts, &mut proof, &mut trial),
                facts,
            });
        }
        let requirement: Number = proof.all(all.iter().map(|it| it.verdict.requirement));
        let proof: Option<(Formula, _)> = encode(&proof, &[requirement]).or_else(|| {
            all.iter_mut().for_each(|it| it.verdict.kept = None);
            encode(&proof, &[YES])
        });
        let (trial, refusals) = self.refusals(&all, &trial).unwrap_or_default();
        let parameters = &source.unit(all[0].tree).functions[all[0].facts.kernel].parameters;
        let mut check = Check {
            kernel: name.to_owned().into(),
            parameters: parameters
                .iter()
                .enumerate()
                .map(|(index, it)| self.parameter(it, index, &all))
                .collect(),
            proof: proof.unwrap_or_default().0,
            trial,
            refusals: refusals.into(),
            has_loops: all.iter().any(|it| it.facts.has_loops),
            is_straight: !all.iter().any(|it| it.facts.has_loops || it.facts.may_call_loops),
            branch_depth: all.iter().map(|it| it.facts.branch_depth).max().unwrap_or(0),
            shares_values: all.iter().any(|it| it.facts.shares_values),
            ..Check::default()
        };
        let (proved, accesses) = self.print(index, &all, true, &mut check)?;
        check.checked = self.print(index, &all, false, &mut check)?.0;
        Ok((Check { proved, ..check }, accesses))
    }

    /// Prints one form of a kernel, and lists what that checks.
    fn print(
        &mut self,
        index: usize,
        all: &[Analysed],
        is_proved: bool,
        check: &mut Check,
    ) -> Result<(Form, Vec<String>)> {
        let is_check = |defence: &Defence| matches!(defence, Defence::Check(_));
        let has_checks = !is_proved
            || all.iter().any(|it| it.facts.needs_hidden_arguments)
            || all
                .iter()
                .any(|it| it.verdict.kept.as_ref().is_none_or(|kept| kept.iter().any(is_check)));
        let (mut form, mut accesses) =
            (Form { has_checks, ..Form::default() }, Vec::<String>::new());
        let items = &mut self.items[usize::from(!is_proved)];
        for Analysed { tree, facts, verdict } in all {
            let defences = Defences { facts, verdict, is_proved, has_checks };
            let printer = Printer::new(
                self.source.unit(tree),
                &self.source.files.names,
                items,
                &mut self.sites,
                Some(defences),
            );
            let printed = printer.kernel(&tree.functions);
            items.require(&printed.items, index, tree.variants);
            form.widest_global = form.widest_global.max(printed.form.widest_global);
            form.widest_local = form.widest_local.max(printed.form.widest_local);
            check.copies_askew |= printed.copies_askew;
            check.private_bytes = check.private_bytes.max(printed.private_bytes);
            check.local_bytes = check.local_bytes.max(printed.local_bytes);
            accesses.extend(printed.checked_accesses);
            if items.bytes > limits::PRINTED_BYTES || !self.sites.fit() {
                return Err(Error::unsupported(Span::REQUEST, "the source is too large to print"));
            }
        }
        let mut seen = std::collections::HashSet::new();
        accesses.retain(|access| seen.insert(access.clone()));
        Ok((form, accesses))
    }

    /// The failures that are certain whichever tree the driver has.
    fn refusals(&self, all: &[Analysed], code: &Code) -> Option<(Formula, Vec<Refusal>)> {
        let is_common =
            |failure: &&Failure| all[1..].iter().all(|it| it.verdict.failures.contains(failure));
        let failures: Vec<&Failure> = all[0].verdict.failures.iter().filter(is_common).collect();
        let wanted: Vec<Number> =
            failures.iter().flat_map(|it| [it.fails, it.shown[0], it.shown[1]]).collect();
        let (formula, steps) = encode(code, &wanted)?;
        let each =
            failures.iter().zip(steps.chunks(3)).map(|(Failure { span, text, .. }, steps)| {
                let message = format!(
                    "{} at {}{}",
                    text[0],
                    literal(&self.source.files.describe(*span)),
                    text[1]
                );
                Refusal { fails: steps[0], shown: [steps[1], steps[2]], message: message.into() }
            });
        Some((formula, each.collect()))
    }

    fn parameter(&self, variable: &Variable, index: usize, all: &[Analysed]) -> Parameter {
        let ty: &Type = &variable.declared.ty;
        let passing = match (ty, ty.pointee().map(|to| to.space)) {
            (_, Some(Space::Constant)) => Passing::Constant,
            (_, Some(Space::Local)) => Passing::Local,
            (_, Some(_)) => Passing::Global,
            _ if *ty == Type::SAMPLER => Passing::Sampler,
            (Type::Object(_), _) => Passing::Image,
            _ => Passing::Value,
        };
        let unit = ty.pointee().map_or(ty, |to| to.ty.innermost()).size() as usize;
        let mut parameter = Parameter {
            name: variable.name.to_string().into(),
            passing,
            unit,
            align: if let Type::Record(_) = ty { ty.align() as usize } else { 1 },
            ..Parameter::default()
        };
        for Analysed { tree, facts, verdict } in all {
            // The prover's result is more precise, since it knows which object a pointer has at each access.
            let rough = facts.uses[index];
            let exact = verdict
                .uses
                .as_ref()
                .filter(|_| ty.pointee().is_some())
                .map_or(rough, |uses| uses[index]);
            parameter.reads |= rough.reads && exact.reads;
            parameter.writes |= rough.writes && exact.writes;
            parameter.align = parameter.align.max(rough.align as usize);
            parameter.is_restrict |= self.source.unit(tree).functions[facts.kernel].parameters
                [index]
                .declared
                .is_restrict;
        }
        parameter
    }
}
