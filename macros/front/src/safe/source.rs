//! Parses the wanted kernels in every variant of a source, and finds the variants in which they agree.

use std::collections::BTreeSet;

use crate::diagnostic::{Diagnostic, Help};
use crate::error::{Error, ErrorKind, Result, Span};
use crate::lex::item::Item;
use crate::parse::{Entity, FileScope};
use crate::preprocess::files::{Files, enabling, quoted};
use crate::preprocess::split::Splitter;
use crate::preprocess::variants::{self, Variants};
use crate::print::items::{Items, VariantSet};
use crate::print::printer::{Printed, Printer};
use crate::print::sites::Sites;
use crate::signature::model::{Kernel, Module};
use crate::signature::parameters::Signatures;
use crate::tree::node::Unit;

type Cases = Vec<Vec<(String, bool)>>;

/// A kernel as some variants have it.
pub struct Tree {
    /// The first of them.
    variant: usize,
    pub variants: VariantSet,
    /// Those that the kernel reaches, callees first.
    pub functions: Vec<usize>,
    /// Its plain text, by which it is told from others.
    plain: Printed,
}

struct Variant {
    cases: Cases,
    scope: FileScope,
    /// For each kernel, which of its trees this variant has.
    trees: Vec<Option<usize>>,
}

pub struct Source {
    pub files: Files,
    variants: Vec<Variant>,
    /// The drivers on which the source is not valid.
    failures: Vec<(Cases, Diagnostic)>,
    extensions: BTreeSet<String>,
    /// For each kernel.
    pub trees: Vec<Vec<Tree>>,
    plain: Items,
}

fn preprocess(module: &Module) -> std::result::Result<(Files, Variants), Vec<Diagnostic>> {
    let mut files = Files::new();
    let text = &module.source[..module.source.len() - module.checks_length];
    let variants =
        variants::read(text, &mut files).map_err(|error| vec![files.report("", &error)])?;
    Ok((files, variants))
}

pub fn expand(module: &Module) -> std::result::Result<Vec<String>, Vec<Diagnostic>> {
    let (files, variants) = preprocess(module)?;
    let texts = variants.all.into_iter().filter_map(|variant| variant.tokens.ok());
    let words =
        texts.map(|tokens| Vec::from_iter(tokens.iter().map(|it| files.symbols.spell(&[*it]))));
    Ok(words.map(|words| words.join(" ")).collect())
}

/// The functions that `kernel` reaches, or `None` if this variant lacks it.
fn parse_kernel(
    kernel: &Kernel,
    scope: &mut FileScope,
    files: &mut Files,
) -> Result<Option<Vec<usize>>> {
    let Some(symbol) = files.symbols.find(&kernel.name) else { return Ok(None) };
    let defined = match scope.get(symbol, false) {
        Some(Entity::Functions(all)) => all
            .iter()
            .copied()
            .find(|&it| scope.unit.functions[it].is_kernel && scope.is_defined(it)),
        _ => None,
    };
    let Some(index) = defined else { return scope.failure(symbol).cloned().map_or(Ok(None), Err) };
    let function = &scope.unit.functions[index];
    let parameters = Signatures::for_printed_text().parameters(function)?;
    if !parameters.iter().map(|it| &it.shape).eq(kernel.parameters.iter().map(|it| &it.shape)) {
        return Err(Error::unsupported(
            function.span,
            "its parameters here are not those that were declared",
        ));
    }
    scope.parse_reachable(index, &mut files.symbols).map(Some)
}

/// A macro that is defined in all of `cases`, but not in all cases of at least one of `others`.
fn deciding_macro(cases: &Cases, others: &[&Cases]) -> Option<String> {
    let is_always =
        |cases: &Cases, answer: &(String, bool)| cases.iter().all(|case| case.contains(answer));
    let deciding = cases.first()?.iter().rfind(|it| {
        it.1 && is_always(cases, it) && others.iter().any(|other| !is_always(other, it))
    })?;
    Some(deciding.0.strip_prefix("defined(")?.strip_suffix(')')?.to_owned())
}

impl Source {
    pub fn read(
        module: &Module,
        kernels: &[&Kernel],
    ) -> std::result::Result<Self, Vec<Diagnostic>> {
        let (files, Variants { all, extensions }) = preprocess(module)?;
        let trees = kernels.iter().map(|_| Vec::new()).collect();
        let mut source = Self {
            files,
            variants: Vec::new(),
            failures: Vec::new(),
            extensions,
            trees,
            plain: Items::default(),
        };
        let mut errors: Vec<(usize, Cases, Error)> = Vec::new();
        for variant in all {
            match variant.tokens {
                Ok(tokens) => source.add_variant(
                    variant.cases,
                    &Splitter::split(&tokens, true),
                    kernels,
                    &mut errors,
                ),
                Err(error) => {
                    source.failures.push((variant.cases, source.files.report("", &error)))
                }
            }
        }
        let refusals: Vec<Diagnostic> = (0..kernels.len())
            .filter_map(|index| source.judge(index, kernels[index], &errors))
            .collect();
        if refusals.is_empty() { Ok(source) } else { Err(refusals) }
    }

    fn add_variant(
        &mut self,
        mut cases: Cases,
        items: &[Item],
        kernels: &[&Kernel],
        errors: &mut Vec<(usize, Cases, Error)>,
    ) {
        let (mut scope, variant) = (FileScope::for_bodies(), self.variants.len());
        // A declaration that does not parse is an error only if a kernel needs it.
        items.iter().for_each(|item| drop(scope.add(item, false, &mut self.files.symbols)));
        let mut own: Vec<Option<usize>> = Vec::new();
        for (index, kernel) in kernels.iter().enumerate() {
            let parsed = parse_kernel(kernel, &mut scope, &mut self.files)
                .map_err(|error| errors.push((index, cases.clone(), error)));
            own.push(parsed.ok().flatten().map(|functions| {
                let plain = Printer::new(
                    &scope.unit,
                    &self.files.names,
                    &mut self.plain,
                    &mut Sites::default(),
                    None,
                )
                .kernel(&functions);
                let trees = &mut self.trees[index];
                trees.iter().position(|tree| tree.plain.kernel == plain.kernel).unwrap_or_else(
                    || {
                        trees.push(Tree { variant, variants: 0, functions, plain });
                        trees.len() - 1
                    },
                )
            }));
        }
        if let Some(twin) = self.variants.iter_mut().find(|other| other.trees == own) {
            return twin.cases.append(&mut cases);
        }
        for (trees, tree) in self.trees.iter_mut().zip(&own) {
            tree.iter().for_each(|&tree| trees[tree].variants |= 1 << variant);
        }
        self.variants.push(Variant { cases, scope, trees: own });
    }

    /// Why a kernel is refused, if it is. Text that is invalid on some drivers fails only on those, as
    /// it would in a plain module.
    fn judge(
        &mut self,
        index: usize,
        kernel: &Kernel,
        errors: &[(usize, Cases, Error)],
    ) -> Option<Diagnostic> {
        let own: Vec<&(usize, Cases, Error)> =
            errors.iter().filter(|error| error.0 == index).collect();
        let working: Vec<&Cases> = self
            .variants
            .iter()
            .filter(|it| it.trees[index].is_some())
            .map(|it| &it.cases)
            .collect();
        let unsupported = own.iter().find(|it| matches!(it.2.kind, ErrorKind::Unsupported(_)));
        if let Some((_, cases, error)) = unsupported.or(own.first().filter(|_| working.is_empty()))
        {
            return Some(self.refusal(kernel, error, deciding_macro(cases, &working)));
        } else if working.is_empty() {
            return Some(self.refusal(
                kernel,
                &Error::unsupported(Span::REQUEST, "the source does not define it"),
                None,
            ));
        }
        let failures = own.iter().map(|(_, cases, error)| {
            let help = Help::Unchecked {
                kernel: kernel.name.clone(),
                branch: deciding_macro(cases, &working),
            };
            (
                cases.clone(),
                Diagnostic {
                    help: Some(help),
                    ..self.files.report(&format!("in kernel `{}`: ", kernel.name), error)
                },
            )
        });
        self.failures.extend(failures.collect::<Vec<(Cases, Diagnostic)>>());
        None
    }

    /// `branch` is a macro that must be defined for `error` to arise.
    pub fn refusal(&self, kernel: &Kernel, error: &Error, branch: Option<String>) -> Diagnostic {
        let name = kernel.name.clone();
        if !matches!(error.kind, ErrorKind::Unsupported(_)) {
            let diagnostic = self.files.report(&format!("in kernel `{name}`: "), error);
            return Diagnostic { kernel: Some(name), ..diagnostic };
        }
        let diagnostic =
            self.files.report(&format!("kernel `{name}` cannot be launched safely: "), error);
        let help = Some(Help::Unchecked { kernel: name.clone(), branch });
        Diagnostic { help, kernel: Some(name), ..diagnostic }
    }

    pub fn unit(&self, tree: &Tree) -> &Unit {
        &self.variants[tree.variant].scope.unit
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings: Vec<Diagnostic> =
            self.failures.iter().map(|failure| failure.1.clone()).collect();
        warnings.dedup();
        warnings
    }

    /// The whole text: the directives that find the driver's variant, then `prelude`, then `items`.
    pub fn text(&self, prelude: &str, items: &Items, selectable: Option<&[&str]>) -> String {
        let under = |cases: &Cases, directive: String| -> String {
            // Nest the conditions, because an earlier one may test whether a later one's function exists.
            let each = cases.iter().map(|case| {
                let tests: String = case
                    .iter()
                    .map(|(test, holds)| format!("#if {}({test})\n", if *holds { "" } else { "!" }))
                    .collect();
                format!("{tests}{directive}\n{}", "#endif\n".repeat(case.len()))
            });
            each.collect()
        };
        let mut text = String::new();
        for (cases, failure) in &self.failures {
            let way_out = match &failure.help {
                Some(Help::Unchecked { branch: Some(name), .. }) => {
                    format!(" (this branch is left out if {name} is undefined)")
                }
                _ => String::new(),
            };
            text += &under(cases, format!("#error {}", quoted(&format!("{failure}{way_out}"))));
        }
        for (number, variant) in
            self.variants.iter().enumerate().filter(|_| self.variants.len() > 1)
        {
            text += &under(&variant.cases, format!("#define CLHPP_VARIANT {number}"));
        }
        text.extend(self.extensions.iter().map(|extension| enabling(extension)));
        text + prelude
            + &items.text(
                VariantSet::MAX >> (VariantSet::BITS as usize - self.variants.len()),
                selectable,
            )
    }

    pub fn plain_text(mut self) -> String {
        for (index, trees) in self.trees.iter().enumerate() {
            trees
                .iter()
                .for_each(|tree| self.plain.require(&tree.plain.items, index, tree.variants));
        }
        self.text("", &self.plain, None)
    }
}
