//! Entering a kernel, and the functions that it calls.

use std::rc::Rc;

use super::builtins::{Builtin, may_be_built_in};
use super::declarations::Declared;
use super::{Jumps, State, Storage, Tracer, Value};
use crate::prove::integer::Integer;
use crate::prove::limits;
use crate::prove::model::{Object, Parameter, Trace};
use crate::prove::syntax::{Expression, Form, Function, Unit};
use crate::prove::term::{Input, Node, Term, Terms};
use crate::prove::types::{Content, Scalar, Type};
use crate::scan::fault::{Fault, Result};
use crate::scan::syntax::Declaration;
use crate::scan::token::Symbol;
use crate::scan::words::Space;

/// The object that a null pointer points to.
pub const NULL: usize = 0;

pub fn follow(unit: &Unit, name: Symbol, kernel: &Function) -> Result<Trace> {
    let (objects, claims, loops, carried, stores, required_size, local_bytes, private_bytes) =
        Default::default();
    let terms = Terms::new();
    let mut tracer = Tracer {
        unit,
        trace: Trace {
            terms,
            parameters: Vec::new(),
            objects,
            claims,
            loops,
            carried,
            stores,
            required_size,
            local_bytes,
            private_bytes,
        },
        slots: Vec::new(),
        state: State::default(),
        is_reached: true,
        jumps: Jumps::default(),
        names: Vec::new(),
        globals: Default::default(),
        records: Default::default(),
        stand_ins: Vec::new(),
        frame: Default::default(),
        floats: Default::default(),
        callers: Vec::new(),
        loops: Vec::new(),
        reads: Vec::new(),
        writes: Vec::new(),
        blurred: 0,
        spoilings: 0,
        blurred_cells: Default::default(),
        place: kernel.result.place,
        depth: 0,
        steps: 0,
    };
    let nothing = Type::Array(Rc::new(Type::Void), 0);
    tracer.add_object("NULL", &Declared::private(nothing), Storage::Memory);
    tracer.trace.required_size =
        kernel.required_size.as_ref().map(|sizes| tracer.required_size(sizes)).transpose()?;
    let parameters = kernel.parameters.iter().enumerate();
    let arguments = parameters
        .map(|(index, parameter)| tracer.argument(index, parameter))
        .collect::<Result<_>>()?;
    tracer.enter(name, kernel, arguments)?;

    tracer.place = kernel.result.place;
    tracer.trace.private_bytes = tracer.frame.bytes();
    if tracer.trace.private_bytes > limits::PRIVATE_BYTES {
        return tracer.refuse(format!(
            "its private variables take more than {} KiB",
            limits::PRIVATE_BYTES >> 10
        ));
    }
    let is_overaligned =
        |object: &&Object| object.space == Space::Local && object.align > limits::LOCAL_ALIGN;
    if let Some(object) = tracer.trace.objects.iter().find(is_overaligned) {
        return tracer.refuse(format!(
            "`{}` is in local memory, which drivers align to at most {} bytes",
            object.name,
            limits::LOCAL_ALIGN
        ));
    }
    if !tracer.state.copies.is_empty() {
        return tracer.refuse(
            "it may end before it has waited for an asynchronous copy, or wait for one twice",
        );
    }
    Ok(tracer.trace)
}

impl Tracer<'_> {
    fn required_size(&mut self, sizes: &Expression) -> Result<[u64; 3]> {
        match &sizes.form {
            Form::Group(sizes) if sizes.len() == 3 => Ok([
                self.positive(&sizes[0])?,
                self.positive(&sizes[1])?,
                self.positive(&sizes[2])?,
            ]),
            _ => self.refuse("`reqd_work_group_size` takes three sizes"),
        }
    }

    /// What the host passes for a kernel's parameter.
    fn argument(&mut self, parameter: usize, declaration: &Declaration) -> Result<Value> {
        let ty = self.parameter(declaration)?.ty;
        let name = declaration.name.map_or("", |name| self.text(name)).to_owned();
        self.trace.parameters.push(match ty {
            Type::Pointer(_, space) => Parameter::Pointer(space),
            Type::Image(kind) => Parameter::Image(kind),
            Type::Sampler => Parameter::Sampler,
            _ => Parameter::Value(ty.size()),
        });
        let (space, unit, align) = match &ty {
            Type::Pointer(target, Some(space)) if target.is_portable() => {
                (*space, target.innermost().size(), target.align())
            }
            Type::Image(_) => (Space::Global, 1, 1),
            Type::Sampler => return Ok(Value::one(ty, self.input(Input::Sampling { parameter }))),
            _ if !ty.is_portable() => {
                return self.refuse(format!("the type of `{name}` is not understood"));
            }
            _ => {
                let parts = ty.leaves().into_iter().map(|leaf| match leaf.content {
                    Content::Scalar(Scalar::Integer(ty)) => {
                        let stored = if ty.is_strict() { Integer::Int } else { ty };
                        let input = Input::Value { parameter, offset: leaf.offset, ty: stored };
                        let value = self.terms().make(Node::Input(input), Some(stored));
                        self.terms().convert(value, ty)
                    }
                    other => self.terms().opaque(&[], other.integer()),
                });
                return Ok(Value { parts: parts.collect(), ty });
            }
        };
        let object = self.add_object("", &Declared::private(Type::Void), Storage::Memory);
        self.slots[object].is_punned = matches!(&ty, Type::Pointer(to, _) if to.has_union());
        let length = self.input(Input::Length { parameter, unit });
        self.trace.objects[object] =
            Object { name, space, parameter: Some(parameter), unit, length, align };
        Ok(Value::one(ty, self.address(object)))
    }

    pub(super) fn input(&mut self, input: Input) -> Term {
        self.terms().make(Node::Input(input), Some(Integer::Exact))
    }

    pub(super) fn call(&mut self, name: Symbol, arguments: &[Expression]) -> Result<Value> {
        let (place, unit, writes) = (self.place, self.unit, self.writes.len());
        let arguments = self.values(arguments)?;
        self.place = place;
        for argument in arguments.iter().filter(|argument| !matches!(argument.ty, Type::Record(_)))
        {
            self.claim_initialised(&argument.parts);
        }
        let text = unit.symbols.text(name);
        match (unit.functions.get(&name), super::builtins::find(text)) {
            _ if self.names.iter().any(|known| known.0 == name) => {
                self.refuse(format!("`{text}` is a variable"))
            }
            (Some(_), _) if may_be_built_in(text) => {
                self.refuse(format!("the source defines `{text}`, which is also built in"))
            }
            (Some(function), _) => {
                self.refuse_aliases(function, &arguments)?;
                self.enter(name, function, arguments)
            }
            (None, Some(Builtin::Assume)) if self.writes.len() > writes => {
                self.refuse("`__builtin_assume` does not evaluate its argument")
            }
            (None, Some(builtin)) => self.builtin(text, builtin, arguments),
            (None, None) => self.refuse(format!("the function `{text}` is not understood")),
        }
    }

    /// Under `restrict`, the compiler does not see a store through one parameter through another.
    fn refuse_aliases(&mut self, function: &Function, arguments: &[Value]) -> Result<()> {
        let mut reached = Vec::new();
        for pointer in arguments
            .iter()
            .filter(|argument| function.restricts[0] && matches!(argument.ty, Type::Pointer(..)))
        {
            let variables = self.variables_behind(pointer.parts[0])?;
            if variables.iter().any(|variable| reached.contains(variable)) {
                return self.refuse(
                    "two pointers to one variable are passed to a function that uses `restrict`",
                );
            }
            reached.extend(variables);
        }
        Ok(())
    }

    fn enter(&mut self, name: Symbol, function: &Function, arguments: Vec<Value>) -> Result<Value> {
        if self.callers.contains(&name) {
            return self.refuse(format!("`{}` calls itself", self.text(name)));
        }
        if arguments.len() != function.parameters.len() {
            return self.refuse(format!(
                "`{}` takes {} arguments",
                self.text(name),
                function.parameters.len()
            ));
        }
        let body = function.body.as_ref().map_err(Fault::clone)?;
        let (names, jumps) = (std::mem::take(&mut self.names), std::mem::take(&mut self.jumps));
        let (place, path, cells) = (self.place, self.state.path.clone(), self.state.cells.len());
        let logged = [self.reads.len(), self.writes.len()];
        self.callers.push(name);
        let value = self.scope(|this| {
            let result = Declared::private(this.declared(&function.result)?.ty);
            this.frame.add_value(&function.result, &result);
            this.jumps.result = this.add_variable(None, &result)?;
            for (parameter, argument) in function.parameters.iter().zip(arguments) {
                let declared = this.parameter(parameter)?;
                this.frame.add_value(parameter, &declared);
                this.place = place;
                let argument = this.convert(argument, &declared.ty)?;
                let object = this.add_variable(parameter.name, &declared)?;
                this.initialise(object, argument.parts);
            }
            this.scope(|this| this.statements(body))?;
            // Every work-item that enters a function leaves it, or none of what follows matters.
            let returns = std::mem::take(&mut this.jumps.returns);
            this.join(returns, Some(&path));
            let result = this.whole(this.jumps.result);
            this.load(&result)
        })?;
        self.callers.pop();
        (self.names, self.jumps, self.place) = (names, jumps, place);
        // The cells of its own variables will be used again.
        for (log, start) in [&mut self.reads, &mut self.writes].into_iter().zip(logged) {
            let own = log.split_off(start);
            log.extend(own.into_iter().filter(|touched| touched.start < cells));
        }
        Ok(value)
    }
}
