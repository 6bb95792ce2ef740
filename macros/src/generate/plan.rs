//! Decides the names and the Rust types of everything in a module, across its instances.

use std::collections::HashMap;

use clhpp_front::{Data, Kernel, Passing};
use proc_macro2::Ident;

use super::generics::Generics;
use super::instance::Instance;
use super::rust_type::Type;
use super::types::Types;
use crate::input::ModuleInput;
use crate::names::{rust_idents, type_name};
use crate::reader::plain;

/// Names that a launcher cannot have: the constructors of `Kernels`, and trait methods that would shadow it.
const TAKEN_METHODS: [&str; 5] =
    ["build", "build_with_options", "from_program", "into", "try_into"];
/// The types that every module declares or names.
const TAKEN_TYPES: [&str; 5] = ["Kernels", "Instance", "types", "parameter", "clhpp"];

pub struct Plan<'a> {
    pub input: &'a ModuleInput,
    pub instances: &'a [Instance],
    pub generics: Generics,
    pub types: Types,
    pub launchers: Vec<Launcher<'a>>,
    /// The name of each of `input.constants`.
    pub constants: Vec<Ident>,
    /// The type parameter of a launcher's queue.
    pub queue: Ident,
}

pub struct Launcher<'a> {
    /// The name of the method, and of the field.
    pub name: Ident,
    /// The kernel in the first instance that has it.
    pub kernel: &'a Kernel,
    /// The kernel in each instance.
    pub variants: Vec<Option<&'a Kernel>>,
    /// For each parameter, the type that it is, points to or carries.
    pub data: Vec<Option<Type>>,
}

impl Launcher<'_> {
    /// Whether some build may lack the kernel.
    pub fn is_optional(&self) -> bool {
        self.variants.iter().any(|variant| variant.is_none_or(|kernel| kernel.gate.is_some()))
    }
}

impl<'a> Plan<'a> {
    pub fn new(input: &'a ModuleInput, instances: &'a [Instance]) -> Result<Self, String> {
        let all = variants(instances);
        if all.is_empty() {
            return Err(
                "the source defines no kernel; if a condition hides them, add `define NAME;`"
                    .into(),
            );
        }
        let c_names: Vec<String> = all.iter().map(|(kernel, _)| kernel.name.clone()).collect();
        let generics = Generics::new(input, &TAKEN_TYPES);
        let (mut types, mut launchers) = (Types::new(instances), Vec::new());
        for ((kernel, variants), name) in all.into_iter().zip(rust_idents(&c_names, &TAKEN_METHODS))
        {
            let mut data = parameter_types(kernel, &variants, instances, &mut types)?;
            for (data, parameter) in data.iter_mut().zip(&kernel.parameters) {
                data.take_if(|data| {
                    matches!(parameter.passing, Passing::Pointer(..))
                        && matches!(data, Type::Numeric(it) if input.untyped.contains(it))
                });
            }
            if !cfg!(feature = "half") && data.iter().flatten().any(|&data| types.holds_half(data))
            {
                let name = &kernel.name;
                return Err(format!(
                    "`{name}` takes `half`: turn on the feature `half` of `clhpp`, or add `skip {name};`"
                ));
            }
            launchers.push(Launcher { name, kernel, variants, data });
        }
        let parameters: Vec<String> = generics.names.iter().map(plain).collect();
        let taken: Vec<&str> = parameters.iter().map(String::as_str).chain(TAKEN_TYPES).collect();
        let queue = types.assign_names(&taken, "Q");
        // In capitals, a constant is no local variable's name.
        let constants: Vec<String> =
            input.constants.iter().map(|(name, _)| plain(name).to_uppercase()).collect();
        let constants = rust_idents(&constants, &["SOURCE", "SAFE_SOURCE"]);
        Ok(Self { input, instances, generics, types, launchers, constants, queue })
    }

    /// Names for more methods or private fields of `Kernels`, changed where they would clash with a launcher.
    pub fn free_names(&self, wanted: &[String]) -> Vec<Ident> {
        let taken: Vec<String> =
            self.launchers.iter().map(|launcher| plain(&launcher.name)).collect();
        rust_idents(wanted, &Vec::from_iter(taken.iter().map(String::as_str)))
    }
}

/// Each kernel, with its namesake in each instance.
fn variants(instances: &[Instance]) -> Vec<(&Kernel, Vec<Option<&Kernel>>)> {
    let (mut all, mut positions) = (Vec::new(), HashMap::new());
    for (index, instance) in instances.iter().enumerate() {
        for kernel in &instance.module.kernels {
            let position = *positions.entry(&kernel.name).or_insert(all.len());
            if position == all.len() {
                all.push((kernel, vec![None; instances.len()]));
            }
            all[position].1[index] = Some(kernel);
        }
    }
    all
}

/// How an argument is passed, apart from the type of its data; and that type.
fn split(passing: Passing) -> (Passing, Option<Data>) {
    match passing {
        Passing::Value(data) => (Passing::Value(Data::Enum), Some(data)),
        Passing::Pipe(data) => (Passing::Pipe(Data::Enum), Some(data)),
        Passing::Pointer(space, data) => {
            (Passing::Pointer(space, data.and(Some(Data::Enum))), data)
        }
        Passing::Object(_) => (passing, None),
    }
}

fn parameter_types(
    kernel: &Kernel,
    variants: &[Option<&Kernel>],
    instances: &[Instance],
    types: &mut Types,
) -> Result<Vec<Option<Type>>, String> {
    let outline = |kernel: &Kernel| {
        Vec::from_iter(kernel.parameters.iter().map(|each| split(each.passing).0))
    };
    if let Some(other) = variants.iter().flatten().find(|other| outline(other) != outline(kernel)) {
        return Err(format!(
            "one launcher cannot serve both `{}` and `{}`; add `skip {};`, or make a module for each type",
            kernel.prototype(true),
            other.prototype(true),
            kernel.name
        ));
    }
    let each = kernel.parameters.iter().enumerate().map(|(index, parameter)| {
        let by_instance = variants.iter().enumerate().map(|(instance, variant)| {
            let data = split(variant.as_ref()?.parameters[index].passing).1?;
            Some(types.of_data(data, instance, &instances[instance]))
        });
        let by_instance: Vec<_> = by_instance.collect();
        let name = || {
            type_name(&format!(
                "{}_{}",
                kernel.name,
                parameter.name.as_deref().unwrap_or("argument")
            ))
        };
        types.common(&by_instance, instances, name)
    });
    Ok(each.collect())
}
