//! Writes the module for one source.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use crate::comment::to_markdown;
use crate::input::ModuleInput;
use crate::layout;
use crate::names::rust_idents;
use crate::reader::Error;
use crate::scan::model::{Data, Kernel, Module, Passing};
use crate::scan::scan;
use crate::scan::words::{RustName, Space};

/// The longest tuple that is a signature; longer signatures nest.
const TUPLE: usize = 16;
/// The functions of `Kernels`, and the methods of every type that a call would find first.
const TAKEN_METHODS: [&str; 5] =
    ["build", "build_with_options", "from_program", "into", "try_into"];
/// Names that a parameter cannot have, because as patterns they match something.
const TAKEN_PATTERNS: [&str; 5] = ["None", "Some", "Ok", "Err", "SOURCE"];

pub fn generate(input: &ModuleInput) -> TokenStream {
    let ModuleInput { attributes, visibility, name, .. } = input;
    let contents = match scan(&input.request) {
        Ok(module) => objection(&module)
            .map_or_else(|| Ok(contents(input, &module)), |message| Err(vec![message])),
        Err(refusals) => Err(refusals.iter().map(ToString::to_string).collect()),
    };
    let contents = contents.unwrap_or_else(|messages| {
        messages
            .into_iter()
            .map(|message| Error::new(input.source_span, message).into_compile_error())
            .collect()
    });
    let is_documented = attributes.iter().any(|attribute| attribute.to_string().starts_with("doc"));
    let documentation = (!is_documented)
        .then(|| quote!(#[doc = "OpenCL kernels, with a typed launcher for each."]));
    // An error goes inside the module too, so that a `cfg` on the module applies to it.
    quote! {
        #documentation
        #(#[#attributes])*
        #[allow(
            dead_code, non_snake_case, private_interfaces, private_bounds, unreachable_pub, unsafe_code, unused_imports,
            unused_qualifications, clippy::all, clippy::pedantic, clippy::nursery, clippy::undocumented_unsafe_blocks
        )]
        #visibility mod #name { #contents }
    }
}

fn objection(module: &Module) -> Option<String> {
    if module.kernels.is_empty() {
        return Some(
            "the source defines no kernel; if a condition hides them, add `define NAME;`".into(),
        );
    }
    let takes_half = |kernel: &&Kernel| {
        kernel.parameters.iter().any(|parameter| match parameter.passing {
            Passing::Value(Data::Numeric(numeric))
            | Passing::Pointer(_, Some(Data::Numeric(numeric)))
            | Passing::Pipe(Data::Numeric(numeric)) => numeric.is_half(),
            _ => false,
        })
    };
    let Kernel { name, .. } =
        module.kernels.iter().find(takes_half).filter(|_| !cfg!(feature = "half"))?;
    Some(format!(
        "`{name}` takes `half`: turn on the feature `half` of `clhpp`, or add `skip {name};`"
    ))
}

fn contents(input: &ModuleInput, module: &Module) -> TokenStream {
    let c_names: Vec<String> = module.kernels.iter().map(|kernel| kernel.name.clone()).collect();
    let names = rust_idents(&c_names, &TAKEN_METHODS);
    let signatures = module.kernels.iter().map(|kernel| {
        nest(kernel.parameters.iter().map(|parameter| parameter_type(parameter.passing)).collect())
    });
    let launchers = module.kernels.iter().zip(&names).map(|(kernel, name)| launcher(kernel, name));
    let paths = module.files.iter().map(|path| path.to_string_lossy());
    let (types, assertions) = (layout::mapped_types(input), layout::assertions(input, module));
    let source = layout::source(input, module);
    quote! {
        // Makes Cargo compile this again when one of the files changes.
        #(const _: &[u8] = ::core::include_bytes!(#paths);)*

        mod types { #types }
        #assertions

        /// The whole text that the driver compiles, which needs no other file and no option.
        pub const SOURCE: &str = #source;

        /// The kernels of one built program.
        pub struct Kernels {
            #(
                /// The kernel behind the launcher of this name, for queries and execution info.
                pub #names: ::clhpp::KernelFunctor<#signatures>,
            )*
        }

        impl Kernels {
            /// Builds [`SOURCE`] for every device of `context`.
            ///
            /// # Errors
            /// If the build fails; the error holds the driver's log.
            pub fn build(context: &::clhpp::Context) -> ::clhpp::Result<Self> {
                Self::build_with_options(context, "")
            }

            /// Builds [`SOURCE`] with the options of `clBuildProgram`.
            ///
            /// # Errors
            /// If the build fails, as it does when an option changes a kernel's signature.
            pub fn build_with_options(context: &::clhpp::Context, options: &str) -> ::clhpp::Result<Self> {
                let program = ::clhpp::Program::from_source(context, SOURCE)?;
                program.build(options)?;
                Self::from_program(&program)
            }

            /// Takes the kernels from a program that was built from [`SOURCE`].
            ///
            /// # Errors
            /// If a kernel is missing, or the driver reports another signature for it.
            pub fn from_program(program: &::clhpp::Program) -> ::clhpp::Result<Self> {
                Ok(Self { #(#names: ::clhpp::KernelFunctor::new(program, #c_names)?,)* })
            }

            #(#launchers)*
        }

        impl ::core::fmt::Debug for Kernels {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.write_str("Kernels ")?;
                f.debug_list()#(.entry(&#c_names))*.finish()
            }
        }
    }
}

fn launcher(kernel: &Kernel, name: &Ident) -> TokenStream {
    let wanted = kernel.parameters.iter().enumerate();
    let mut wanted: Vec<String> = wanted
        .map(|(index, parameter)| {
            parameter.name.clone().unwrap_or_else(|| format!("argument_{index}"))
        })
        .collect();
    // Last, so that a parameter called `range` keeps its name.
    wanted.push("range".into());
    let mut names = rust_idents(&wanted, &TAKEN_PATTERNS);
    let range = names.pop();
    let types = kernel.parameters.iter().map(|parameter| {
        let declared = parameter_type(parameter.passing);
        if let Passing::Value(_) = parameter.passing {
            declared
        } else {
            quote!(impl ::clhpp::ArgFor<#declared>)
        }
    });
    let arguments = nest(names.iter().map(|name| quote!(#name)).collect());
    let comment = match to_markdown(&kernel.comment) {
        comment if comment.is_empty() => format!("Launches the kernel `{}`.", kernel.name),
        comment => comment,
    };
    let documentation = Literal::string(&format!(
        "{comment}\n\n```c\n{}\n```\n\n# Safety\nAs for `KernelFunctor::call`: over this range and with these \
         arguments, the kernel must stay within the memory that it is given.",
        kernel.prototype(true)
    ));
    quote! {
        #[doc = #documentation]
        #[inline]
        pub unsafe fn #name<Q: ::clhpp::Target>(
            &self,
            #range: ::clhpp::EnqueueArgs<Q>,
            #(#names: #types),*
        ) -> ::clhpp::Result<Q::Output> {
            unsafe { self.#name.call(#range, #arguments) }
        }
    }
}

/// A tuple of `items`, or a tuple of tuples if they are many.
fn nest(items: Vec<TokenStream>) -> TokenStream {
    if items.len() <= TUPLE {
        return quote!((#(#items,)*));
    }
    nest(items.chunks(TUPLE).map(|chunk| quote!((#(#chunk,)*))).collect())
}

fn parameter_type(passing: Passing) -> TokenStream {
    match passing {
        Passing::Value(data) => data_type(data),
        Passing::Pointer(space, data) => {
            let element = data.map_or_else(|| quote!(::clhpp::Void), data_type);
            if space == Space::Local {
                quote!(::clhpp::Local<#element>)
            } else {
                quote!(::clhpp::Buffer<#element>)
            }
        }
        Passing::Pipe(data) => {
            let packet = data_type(data);
            quote!(::clhpp::Pipe<#packet>)
        }
        Passing::Object(object) => {
            let name = format_ident!("{}", format!("{object:?}"));
            quote!(::clhpp::#name)
        }
    }
}

fn data_type(data: Data) -> TokenStream {
    let (module, name) = match data {
        Data::Numeric(numeric) => match numeric.rust_name() {
            RustName::Primitive(name) => (quote!(), format_ident!("{name}")),
            RustName::Vector(name) => (quote!(::clhpp::vector::), format_ident!("{name}")),
        },
        Data::Enum => (quote!(), format_ident!("i32")),
        Data::Mapped(index) => (quote!(types::), layout::mapped_alias(index)),
    };
    quote!(#module #name)
}
