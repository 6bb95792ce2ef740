//! Writes the `Kernels` of a `safe mod`. It hands out no kernel and takes no program, so its launchers
//! run only the text that was proved.

use std::collections::BTreeSet;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::generics;
use super::instance::prefix;
use super::launcher::{
    UNSAFE_LAUNCH, absence, argument_types, documentation, nest, parameter_names, parameter_types,
};
use super::plan::{Launcher, Plan};
use crate::prove::{Check, Use, prove};
use crate::reader::plain;
use crate::scan::model::Passing;
use crate::scan::words::Object;

/// The most operations of a check that an optimised build turns into plain code. Longer checks are
/// interpreted, which keeps that build short.
const UNROLLED: usize = 320;

/// Whether `unchecked` names the kernel.
fn is_unchecked(plan: &Plan, launcher: &Launcher) -> bool {
    plan.input.unchecked.iter().any(|name| plain(name) == launcher.kernel.name)
}

/// For each instance, the check of each launcher. A kernel that it lacks, or that is unchecked, has an
/// empty one.
fn checks(plan: &Plan) -> Result<Vec<Vec<Check>>, Vec<String>> {
    let is_known =
        |name: &String| plan.launchers.iter().any(|launcher| launcher.kernel.name == *name);
    if let Some(name) = plan.input.unchecked.iter().map(plain).find(|name| !is_known(name)) {
        return Err(vec![format!("there is no kernel `{name}` to leave unchecked")]);
    }
    let each = plan.instances.iter().enumerate().map(|(index, instance)| {
        let is_proved = |launcher: &Launcher| {
            launcher.variants[index].is_some() && !is_unchecked(plan, launcher)
        };
        let names: Vec<&str> = plan
            .launchers
            .iter()
            .filter(|each| is_proved(each))
            .map(|each| &*each.kernel.name)
            .collect();
        let proofs =
            prove(instance.module.readings.as_ref().expect("a safe module has readings"), &names);
        let errors = proofs.iter().filter_map(|proof| proof.as_ref().err());
        let errors: Vec<String> =
            errors.map(|message| prefix(plan.input, &instance.arguments) + message).collect();
        let mut proofs = proofs.into_iter().flatten();
        let checks = plan
            .launchers
            .iter()
            .map(|each| is_proved(each).then(|| proofs.next()).flatten().unwrap_or_default());
        if errors.is_empty() { Ok(checks.collect()) } else { Err(errors) }
    });
    each.collect()
}

fn constant(launcher: &Launcher, check: &Check) -> TokenStream {
    let Check { inputs, constants, messages, local_bytes, private_bytes, .. } = check;
    let (kernel, is_optional, operations) =
        (&launcher.kernel.name, launcher.is_optional(), Literal::byte_string(&check.operations));
    let uses = check.uses.iter().map(|Use { name, reads, writes, is_constant, align }| {
        let align = *align as usize;
        quote!(__support::Use { name: #name, reads: #reads, writes: #writes, is_constant: #is_constant, align: #align })
    });
    let required_size = match check.required_size.map(|sizes| sizes.map(|size| size as usize)) {
        Some(sizes) => quote!(::core::option::Option::Some([#(#sizes),*])),
        None => quote!(::core::option::Option::None),
    };
    quote! {
        __support::Check {
            kernel: #kernel,
            is_optional: #is_optional,
            operations: #operations,
            inputs: #inputs,
            constants: &[#(#constants),*],
            messages: &[#(#messages),*],
            uses: &[#(#uses),*],
            required_size: #required_size,
            local_bytes: #local_bytes,
            private_bytes: #private_bytes,
        }
    }
}

/// The function `__checks`, which gives the checks of an instance. It goes by the types' ids, so that
/// launchers need no bound but `KernelValue`; the comparisons are constants.
fn table(plan: &Plan, checks: &[Vec<Check>]) -> TokenStream {
    let (list, bounds, own) =
        (plan.generics.list(), plan.generics.bounds(false), plan.generics.key());
    let choices = plan.instances.iter().zip(checks).map(|(instance, checks)| {
        let chosen = instance
            .arguments
            .iter()
            .map(|argument| plan.types.spell(argument.rust_type, &plan.generics));
        let key = generics::key(chosen.collect());
        let constants =
            plan.launchers.iter().zip(checks).map(|(launcher, check)| constant(launcher, check));
        quote! {
            if ::core::any::TypeId::of::<#own>() == ::core::any::TypeId::of::<#key>() {
                const CHECKS: &[__support::Check] = &[#(#constants),*];
                return CHECKS;
            }
        }
    });
    quote! {
        #[inline(always)]
        fn __checks #list() -> &'static [__support::Check] #bounds {
            #(#choices)*
            &[]
        }
    }
}

fn safe_launcher(plan: &Plan, index: usize, checks: &[Vec<Check>]) -> Result<TokenStream, String> {
    let (launcher, queue, list) = (&plan.launchers[index], &plan.queue, plan.generics.list());
    let (range, names) = parameter_names(plan, launcher);
    let (mut types, mut arguments) = (Vec::new(), Vec::new());
    for ((parameter, declared), name) in
        launcher.kernel.parameters.iter().zip(parameter_types(plan, launcher)).zip(&names)
    {
        let (ty, argument) = match parameter.passing {
            Passing::Value(_) => (declared, quote!(__support::Argument::value(&#name))),
            Passing::Pipe(_) | Passing::Object(Object::DeviceCommandQueue) => {
                return Err(format!(
                    "a safe launch takes no pipe and no queue; add `unchecked {};`",
                    launcher.kernel.name
                ));
            }
            _ => (
                quote!(impl __support::SafeArgForParameter<#declared, parameter::#name>),
                quote!(clhpp::SafeArgFor::argument(&#name)),
            ),
        };
        types.push(ty);
        arguments.push(argument);
    }
    let most = |measure: fn(&Check) -> usize| {
        checks.iter().map(|checks| measure(&checks[index])).max().unwrap_or(0)
    };
    let (registers, count) =
        (most(|check| check.registers), most(|check| check.operations.len() / 10));
    let steps = (0..count).map(|step| {
        let operators = BTreeSet::from_iter(
            checks.iter().filter_map(|checks| checks[index].operations.get(step * 10)),
        );
        let operator = operators.first().filter(|_| operators.len() == 1).map_or(0, |only| **only);
        quote!(step::<#operator>(#step))
    });
    let run = match count {
        ..=UNROLLED => quote!(#(__machine.#steps?;)* ::core::option::Option::Some(())),
        _ => quote!(__machine.run()),
    };
    let errors = if absence(launcher).is_some() { "\n\n" } else { "\n\n# Errors\n" };
    let documentation = documentation(launcher)
        + errors
        + "It returns `InvalidInput`, and enqueues nothing, if the kernel could go out of bounds with these arguments and this range.";
    let (name, kernel) = (&launcher.name, field(launcher, index));
    Ok(quote! {
        #[doc = #documentation]
        #[inline]
        pub fn #name<#queue: clhpp::Enqueue>(
            &self,
            #range: clhpp::EnqueueArgs<#queue>,
            #(#names: #types),*
        ) -> clhpp::Result<#queue::Output> {
            let (__kernel, __arguments) = (#kernel, [#(#arguments),*]);
            unsafe {
                __kernel.launch::<#registers, _>(&self::__checks::#list()[#index], #range, __arguments, #[inline(always)] |__machine| { #run })
            }
        }
    })
}

fn unchecked_launcher(plan: &Plan, index: usize) -> TokenStream {
    let (launcher, queue) = (&plan.launchers[index], &plan.queue);
    let (range, names) = parameter_names(plan, launcher);
    let types = argument_types(plan, launcher, &names);
    let arguments = nest(names.iter().map(|name| quote!(#name)).collect());
    let (name, kernel, documentation) =
        (&launcher.name, field(launcher, index), documentation(launcher) + UNSAFE_LAUNCH);
    quote! {
        #[doc = #documentation]
        #[inline]
        pub unsafe fn #name<#queue: clhpp::Target>(
            &self,
            #range: clhpp::EnqueueArgs<#queue>,
            #(#names: #types),*
        ) -> clhpp::Result<#queue::Output> {
            unsafe { #kernel.launch_unchecked(#range, #arguments) }
        }
    }
}

/// The kernel. Where the build lacks it, this returns an error.
fn field(launcher: &Launcher, index: usize) -> TokenStream {
    let (name, cause) = (&launcher.kernel.name, absence(launcher).unwrap_or_default());
    quote!(__support::present(self.kernels[#index].as_ref(), #name, #cause)?)
}

fn constructors(plan: &Plan) -> TokenStream {
    let (list, bounds) = (plan.generics.list(), plan.generics.bounds(true));
    let description = plan.generics.constant(quote!(__DESCRIPTION));
    let names = plan.free_names(&["program".into(), "try_clone".into(), "build_cached".into()]);
    let (program, try_clone, build_cached) = (&names[0], &names[1], &names[2]);
    let cached = cfg!(feature = "cache").then(|| {
        quote! {
            /// Like [`build_with_options`](Self::build_with_options), but takes the binaries from `cache`
            /// if it has them, and otherwise stores them there. It also says which of the two it did.
            pub fn #build_cached(
                context: &clhpp::Context,
                cache: &clhpp::engine::ProgramCache,
                options: &str) -> clhpp::Result<(Self, clhpp::engine::CacheOutcome)> {
                let options = __support::safe_options(options)?;
                let (program, outcome) = cache.build_with_outcome(context, #description.source, &options)?;
                ::core::result::Result::Ok((kernels_of(program)?, outcome))
            }
        }
    });
    quote! {
        fn kernels_of #list(program: clhpp::Program) -> clhpp::Result<Kernels #list> #bounds {
            let kernels = __support::ProvedKernel::all(&program, __checks::#list())?;
            ::core::result::Result::Ok(Kernels { kernels, program, types: ::core::marker::PhantomData })
        }

        impl #list Kernels #list #bounds {
            /// Builds the module's `SOURCE` for every device of `context`.
            ///
            /// # Errors
            /// It fails if the build does, and the error holds the driver's log.
            pub fn build(context: &clhpp::Context) -> clhpp::Result<Self> {
                Self::build_with_options(context, "")
            }

            /// Builds `SOURCE` with options of [`clBuildProgram`] that do not change its text.
            ///
            /// [`clBuildProgram`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clBuildProgram
            ///
            /// # Errors
            /// It fails if the build does, or if an option, such as `-D`, could change the kernels.
            pub fn build_with_options(context: &clhpp::Context, options: &str) -> clhpp::Result<Self> {
                kernels_of(#description.build(context, &__support::safe_options(options)?)?)
            }

            #cached

            /// Returns the program that holds these kernels. It cannot be built again while they exist.
            pub fn #program(&self) -> clhpp::Result<clhpp::Program> {
                self.program.try_clone()
            }

            /// Creates a second set of kernels, whose launches do not wait for those of this set.
            pub fn #try_clone(&self) -> clhpp::Result<Self> {
                let program = self.program.try_clone()?;
                // Only its kernels keep a program from being built again with other options.
                if self.kernels.iter().all(::core::option::Option::is_none) {
                    let kernels = ::std::boxed::Box::new(::core::array::from_fn(|_| ::core::option::Option::None));
                    return ::core::result::Result::Ok(Kernels { kernels, program, types: self.types });
                }
                kernels_of(program)
            }
        }
    }
}

/// The struct `Kernels`, with all its methods.
pub fn kernels(plan: &Plan) -> Result<TokenStream, Vec<String>> {
    let checks = checks(plan)?;
    let launchers = plan.launchers.iter().enumerate().map(|(index, launcher)| {
        match is_unchecked(plan, launcher) {
            true => Ok(unchecked_launcher(plan, index)),
            false => safe_launcher(plan, index, &checks),
        }
    });
    let launchers = launchers.collect::<Result<_, _>>().map_err(|message| vec![message])?;
    let (list, key, count) = (plan.generics.list(), plan.generics.key(), plan.launchers.len());
    let bounds = plan.types.has_associated().then(|| quote!(where #key: Instance));
    let methods = super::kernels::methods(plan, launchers, |index| quote!(self.kernels[#index]));
    let (table, constructors, debug) =
        (table(plan, &checks), constructors(plan), super::kernels::debug(plan));
    Ok(quote! {
        use clhpp::macro_support as __support;

        /// The kernels of one built program. Threads may share them.
        pub struct Kernels #list #bounds {
            kernels: ::std::boxed::Box<[::core::option::Option<__support::ProvedKernel>; #count]>,
            program: clhpp::Program,
            types: ::core::marker::PhantomData<fn(#key)>,
        }

        #debug
        #table
        #constructors
        #methods
    })
}
