//! Writes the `Kernels` of a `safe mod`. It hands out no kernel and takes no program, so its launchers
//! run only the printed text.

use clhpp_front::Passing;
use proc_macro2::TokenStream;
use quote::quote;

use super::comment::to_markdown;
use super::launcher::{
    UNSAFE_LAUNCH, absence, argument_types, documentation, nest, parameter_names, parameter_types,
};
use super::plan::Plan;
use super::proofs::{Proofs, Verdict};

/// The most checked accesses that a launcher's documentation lists.
const LISTED: usize = 40;

fn safe_documentation(plan: &Plan, index: usize, proofs: &Proofs) -> String {
    let launcher = &plan.launchers[index];
    let mut text: String = documentation(launcher);
    text += if absence(launcher).is_some() { "\n\n" } else { "\n\n# Errors\n" };
    text += "It returns `InvalidInput`, and enqueues nothing, if a work-item is sure to go out of bounds. \
        If one does so as the kernel runs, the next wait or read returns `KernelFault`.\n\n# Checks\n";
    let accesses: Vec<&String> = proofs.checked_accesses(launcher);
    text += match accesses.len() {
        0 => {
            "Where the arguments show that it stays in bounds, the kernel checks nothing as it runs."
        }
        _ => "The kernel checks these accesses as it runs:\n",
    };
    text.extend(accesses.iter().take(LISTED).map(|access| format!("\n- {}", to_markdown(access))));
    text.extend((accesses.len() > LISTED).then(|| format!("\n- {} more", accesses.len() - LISTED)));
    text
}

fn safe_launcher(plan: &Plan, index: usize, proofs: &Proofs) -> TokenStream {
    let (launcher, queue) = (&plan.launchers[index], &plan.queue);
    let (range, names) = parameter_names(plan, launcher);
    let each = launcher.kernel.parameters.iter().zip(parameter_types(plan, launcher)).zip(&names);
    let (types, arguments): (Vec<TokenStream>, Vec<TokenStream>) = each
        .map(|((parameter, declared), name)| match parameter.passing {
            Passing::Value(_) => (declared, quote!(__support::Argument::value(&#name))),
            _ => (
                quote!(impl __support::SafeArgForParameter<#declared, parameter::#name>),
                quote!(clhpp::SafeArgFor::argument(&#name)),
            ),
        })
        .unzip();
    let (name, documentation) = (&launcher.name, safe_documentation(plan, index, proofs));
    quote! {
        #[doc = #documentation]
        #[inline]
        pub fn #name<#queue: clhpp::Target>(
            &self,
            #range: clhpp::EnqueueArgs<#queue>,
            #(#names: #types),*
        ) -> clhpp::Result<#queue::Output> {
            unsafe { self.kernels.launch(#index, #range, &[#(#arguments),*]) }
        }
    }
}

fn unchecked_launcher(plan: &Plan, index: usize) -> TokenStream {
    let (launcher, queue) = (&plan.launchers[index], &plan.queue);
    let (range, names) = parameter_names(plan, launcher);
    let types = argument_types(plan, launcher, &names);
    let arguments = nest(names.iter().map(|name| quote!(#name)).collect());
    let (name, documentation) = (&launcher.name, documentation(launcher) + UNSAFE_LAUNCH);
    quote! {
        #[doc = #documentation]
        #[inline]
        pub unsafe fn #name<#queue: clhpp::Target>(
            &self,
            #range: clhpp::EnqueueArgs<#queue>,
            #(#names: #types),*
        ) -> clhpp::Result<#queue::Output> {
            unsafe { self.kernels.launch_unchecked(#index, #range, #arguments) }
        }
    }
}

/// A launcher that cannot be called, since no queue has the trait that [`refusals`] writes for it.
fn refused_launcher(plan: &Plan, index: usize, reason: &str) -> TokenStream {
    let (launcher, queue) = (&plan.launchers[index], &plan.queue);
    let (range, names) = parameter_names(plan, launcher);
    let types = argument_types(plan, launcher, &names);
    let name = &launcher.name;
    let documentation = format!("A call of this does not compile.\n\n{}", to_markdown(reason));
    quote! {
        #[doc = #documentation]
        #[allow(unused_variables)]
        pub fn #name<#queue: clhpp::Target + __refused::#name>(
            &self,
            #range: clhpp::EnqueueArgs<#queue>,
            #(#names: #types),*
        ) -> clhpp::Result<#queue::Output> {
            ::core::unreachable!()
        }
    }
}

/// For each refused kernel, a trait that nothing implements, and whose error gives the reason.
fn refusals(plan: &Plan, proofs: &Proofs) -> TokenStream {
    let traits = plan.launchers.iter().zip(&proofs.verdicts).filter_map(|(launcher, verdict)| {
        let Verdict::Refused(reason) = verdict else { return None };
        let (name, message) = (&launcher.name, reason.replace('{', "{{").replace('}', "}}"));
        Some(quote! {
            #[diagnostic::on_unimplemented(message = #message, label = "this kernel has no safe launcher")]
            pub trait #name {}
        })
    });
    quote!(mod __refused { #(#traits)* })
}

fn constructors(plan: &Plan) -> TokenStream {
    let (list, bounds) = (plan.generics.list(), plan.generics.bounds(true));
    let description = plan.generics.constant(quote!(__SAFE));
    let names = plan.free_names(&["program".into(), "try_clone".into(), "build_cached".into()]);
    let (program, try_clone, build_cached) = (&names[0], &names[1], &names[2]);
    let own = quote!(Self { kernels, types: ::core::marker::PhantomData });
    let cached = cfg!(feature = "cache").then(|| {
        quote! {
            /// Like [`build_with_options`](Self::build_with_options), but takes the binaries from `cache`
            /// if it has them, and otherwise stores them there. It also says which of the two it did.
            pub fn #build_cached(
                context: &clhpp::Context,
                cache: &clhpp::engine::ProgramCache,
                options: &str,
            ) -> clhpp::Result<(Self, clhpp::engine::CacheOutcome)> {
                unsafe { #description.build_cached(context, cache, options) }
                    .map(|(kernels, outcome)| (#own, outcome))
            }
        }
    });
    quote! {
        impl #list Kernels #list #bounds {
            /// Builds the module's `SAFE_SOURCE` for every device of `context`.
            ///
            /// # Errors
            /// It fails if the build does, and the error holds the driver's log.
            pub fn build(context: &clhpp::Context) -> clhpp::Result<Self> {
                Self::build_with_options(context, "")
            }

            /// Builds the module with options of [`clBuildProgram`]. `-D` and `-U` need the feature
            /// `jit` of `clhpp`, with which the source is checked and printed again.
            ///
            /// [`clBuildProgram`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clBuildProgram
            ///
            /// # Errors
            /// It fails if the build does, if an option is not known to be safe, or if it changes a signature.
            pub fn build_with_options(context: &clhpp::Context, options: &str) -> clhpp::Result<Self> {
                unsafe { #description.build(context, options) }.map(|kernels| #own)
            }

            #cached

            /// Returns the program that holds these kernels. It cannot be built again while they exist.
            pub fn #program(&self) -> clhpp::Result<clhpp::Program> {
                self.kernels.program()
            }

            /// Creates a second set of kernels, whose launches do not wait for those of this set.
            pub fn #try_clone(&self) -> clhpp::Result<Self> {
                self.kernels.try_clone().map(|kernels| #own)
            }
        }
    }
}

/// The struct `Kernels`, with all its methods.
pub fn kernels(plan: &Plan, proofs: &Proofs) -> TokenStream {
    let launchers = proofs.verdicts.iter().enumerate().map(|(index, verdict)| match verdict {
        Verdict::Safe => safe_launcher(plan, index, proofs),
        Verdict::Unchecked => unchecked_launcher(plan, index),
        Verdict::Refused(reason) => refused_launcher(plan, index, reason),
    });
    let (list, key) = (plan.generics.list(), plan.generics.key());
    let bounds = plan.types.has_associated().then(|| quote!(where #key: Instance));
    let methods = super::kernels::methods(
        plan,
        launchers.collect(),
        |index| quote!(self.kernels.has(#index)),
    );
    let (constructors, debug) = (constructors(plan), super::kernels::debug(plan));
    let refusals = refusals(plan, proofs);
    quote! {
        use clhpp::macro_support as __support;

        /// The kernels of one built program. Threads may share them.
        pub struct Kernels #list #bounds {
            kernels: __support::SafeKernels,
            types: ::core::marker::PhantomData<fn(#key)>,
        }

        #debug
        #refusals
        #constructors
        #methods
    }
}
