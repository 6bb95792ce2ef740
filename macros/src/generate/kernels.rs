//! Writes the struct `Kernels`, its constructors and its other methods.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::launcher::{launcher, signature};
use super::plan::{Launcher, Plan};
use crate::reader::plain;

/// The name of the method `program`, and of the private field that holds the program.
fn program_name(plan: &Plan) -> Ident {
    plan.free_names(&["program".into()]).remove(0)
}

/// The kernel's functor. For an optional kernel, it is an `Option` of a reference.
fn functor(launcher: &Launcher) -> TokenStream {
    let name = &launcher.name;
    if launcher.is_optional() { quote!(self.#name.as_ref()) } else { quote!(self.#name) }
}

/// The struct `Kernels`, with all its methods.
pub fn kernels(plan: &Plan) -> TokenStream {
    let launchers = plan.launchers.iter().map(|each| launcher(plan, each, functor(each))).collect();
    let methods = methods(plan, launchers, |index| {
        let functor = functor(&plan.launchers[index]);
        quote!(#functor.is_some())
    });
    TokenStream::from_iter([definition(plan), debug(plan), constructors(plan), methods])
}

fn definition(plan: &Plan) -> TokenStream {
    let fields = plan.launchers.iter().map(|launcher| {
        let (name, signature) = (&launcher.name, signature(plan, launcher));
        let functor = quote!(clhpp::KernelFunctor<#signature>);
        let field =
            if launcher.is_optional() { quote!(::core::option::Option<#functor>) } else { functor };
        quote! {
            /// The kernel behind the launcher of this name, for queries and execution info.
            pub #name: #field,
        }
    });
    let (list, key, program) = (plan.generics.list(), plan.generics.key(), program_name(plan));
    let bounds = plan.types.has_associated().then(|| quote!(where #key: Instance));
    quote! {
        /// The kernels of one built program.
        pub struct Kernels #list #bounds {
            #(#fields)*
            #program: (clhpp::Program, ::core::marker::PhantomData<fn(#key)>),
        }
    }
}

pub fn debug(plan: &Plan) -> TokenStream {
    let (list, key) = (plan.generics.list(), plan.generics.key());
    let bounds = plan.types.has_associated().then(|| quote!(where #key: Instance));
    let c_names = plan.launchers.iter().map(|launcher| &launcher.kernel.name);
    quote! {
        impl #list ::core::fmt::Debug for Kernels #list #bounds {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.write_str("Kernels ")?;
                f.debug_list().entries(&[#(#c_names),*]).finish()
            }
        }
    }
}

/// The private function `kernels_of(&Program)`, which trusts that the program is the module's own.
///
/// All that can fail runs in a loop over a table, since a `?` for each field would cost the compiler
/// the square of their number.
fn assembly(plan: &Plan) -> TokenStream {
    let entries = plan.launchers.iter().map(|launcher| {
        let (c_name, signature, is_optional) =
            (&launcher.kernel.name, signature(plan, launcher), launcher.is_optional());
        quote!(clhpp::macro_support::Entry::new::<#signature>(#c_name, #is_optional))
    });
    let fields = plan.launchers.iter().map(|launcher| {
        let name = &launcher.name;
        if launcher.is_optional() {
            quote!(#name: functors.optional())
        } else {
            quote!(#name: functors.required())
        }
    });
    let program = program_name(plan);
    let (list, bounds) = (plan.generics.list(), plan.generics.bounds(true));
    quote! {
        fn kernels_of #list(program: &clhpp::Program) -> clhpp::Result<Kernels #list> #bounds {
            let mut functors = clhpp::macro_support::Functors::new(program, const { &[#(#entries),*] })?;
            ::core::result::Result::Ok(Kernels {
                #program: (program.try_clone()?, ::core::marker::PhantomData),
                #(#fields,)*
            })
        }
    }
}

fn constructors(plan: &Plan) -> TokenStream {
    let (list, bounds) = (plan.generics.list(), plan.generics.bounds(true));
    let description = plan.generics.constant(quote!(__DESCRIPTION));
    let try_clone = plan.free_names(&["try_clone".into()]).remove(0);
    let (program, assembly) = (program_name(plan), assembly(plan));
    quote! {
        #assembly

        impl #list Kernels #list #bounds {
            /// Builds the module's `SOURCE` for every device of `context`.
            ///
            /// # Errors
            /// It fails if the build does, and the error holds the driver's log.
            pub fn build(context: &clhpp::Context) -> clhpp::Result<Self> {
                Self::build_with_options(context, "")
            }

            /// Builds `SOURCE` with the options of [`clBuildProgram`].
            ///
            /// [`clBuildProgram`]: https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_API.html#clBuildProgram
            ///
            /// # Errors
            /// It fails if an option contradicts a `define` or `undef` of the module, or if the build fails, as
            /// it does when an option changes a kernel's signature.
            pub fn build_with_options(context: &clhpp::Context, options: &str) -> clhpp::Result<Self> {
                kernels_of(&#description.build(context, options)?)
            }

            /// Takes the kernels from a program that was built from `SOURCE`, or from its binaries.
            ///
            /// # Errors
            /// It fails if the program is another module's, has other signatures, or was built with an option
            /// that contradicts a `define` or `undef`.
            pub fn from_program(program: &clhpp::Program) -> clhpp::Result<Self> {
                #description.ensure_own(program)?;
                kernels_of(program)
            }

            /// Returns the program that holds these kernels.
            pub fn #program(&self) -> clhpp::Result<clhpp::Program> {
                self.#program.0.try_clone()
            }

            /// Creates a second set of kernels, such as for another thread, without building again.
            pub fn #try_clone(&self) -> clhpp::Result<Self> {
                kernels_of(&self.#program.0)
            }
        }
    }
}

/// The `impl` that holds `launchers`, and a `has_` method for each kernel that a build may lack.
/// `has` gives the expression that says whether this build has the kernel of a launcher.
pub fn methods(
    plan: &Plan,
    launchers: TokenStream,
    has: impl Fn(usize) -> TokenStream,
) -> TokenStream {
    let optional: Vec<_> =
        plan.launchers.iter().enumerate().filter(|(_, launcher)| launcher.is_optional()).collect();
    let wanted: Vec<String> =
        optional.iter().map(|(_, launcher)| format!("has_{}", plain(&launcher.name))).collect();
    let questions = optional.iter().zip(plan.free_names(&wanted)).map(
        |((index, Launcher { kernel, .. }), question)| {
            let has = has(*index);
            let documentation = format!("Whether this build has the kernel `{}`.", kernel.name);
            quote! {
                #[doc = #documentation]
                pub fn #question(&self) -> bool {
                    #has
                }
            }
        },
    );
    let (list, bounds) = (plan.generics.list(), plan.generics.bounds(plan.types.has_associated()));
    quote! {
        impl #list Kernels #list #bounds {
            #launchers
            #(#questions)*
        }
    }
}
