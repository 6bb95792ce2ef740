//! Functions, and the start and the end that a kernel gets.

use clhpp_check::protocol::{KERNEL_PREFIX, region_bytes};

use super::builtins::IS_LEADER;
use super::fragment::list;
use super::items::OWN_NAME;
use super::printer::{Body, Defences, Printed, Printer, Spare};
use super::types::{aligned, bounded, keyword};
use crate::tree::node::{Function, Jump, Statement, Variable};
use crate::tree::types::{Space, Type};

/// The bytes of `clhpp_state`, and of the ballots of a work-group.
const STATE_BYTES: u64 = 96;
const BALLOT_BYTES: u64 = 32;

impl Printer<'_> {
    /// `functions` are those that the kernel reaches, callees first, so that the kernel is the last.
    pub fn kernel(mut self, functions: &[usize]) -> Printed {
        let (unit, (&kernel, callees)) =
            (self.unit, functions.split_last().expect("it holds the kernel"));
        for &callee in callees {
            let name = self.function(&unit.functions[callee], unit.body(callee));
            self.functions.insert(callee, (name, std::mem::take(&mut self.body.pins)));
        }
        let (function, leave) = (
            &unit.functions[kernel],
            if self.has_checks() { "goto clhpp_done;" } else { "return;" },
        );
        let body: String = self.function_body(function, unit.body(kernel), leave);
        let size = function.attributes.required_size.map(|sizes| match self.is_plain() {
            true => format!("reqd_work_group_size({})", list(sizes)),
            false => format!("reqd_work_group_size(CLHPP_AXES({}))", list(sizes)),
        });
        let attributes: String = size
            .iter()
            .chain(&function.attributes.hints)
            .map(|it| format!("__attribute__(({it})) "))
            .collect();
        let definition: String = match self.defences {
            Some(defences) => self.defended_kernel(function, defences, &body),
            None => format!("{}({}) {body}", function.name, self.parameters(function)),
        };
        let text = format!("{}kernel {attributes}void {definition}", self.heading(function));
        self.printed.kernel = self.items.intern(&function.name, text).0;
        self.printed.items.insert(self.printed.kernel);
        self.printed
    }

    /// The `#line` before a function.
    fn heading(&mut self, function: &Function) -> String {
        self.body.position = None;
        self.go_to(function.span);
        std::mem::take(&mut self.body.text)
    }

    /// The block, which starts on the function's own line.
    fn function_body(
        &mut self,
        function: &Function,
        body: &Statement,
        leave: &'static str,
    ) -> String {
        self.body = Body {
            function: function.name.clone(),
            is_between_barriers: self.kernel_has_barrier()
                && self.facts().is_some_and(|it| self.unit.body(it.kernel).id != body.id),
            position: Some(function.span),
            leave,
            ..Body::default()
        };
        for parameter in &function.parameters {
            self.name(parameter);
            self.note_use(parameter);
        }
        self.whole_body(body, Jump::Return);
        self.body.hoisted.extend(self.body.pins.iter().map(String::as_str));
        std::mem::take(&mut self.body.text)
    }

    fn function(&mut self, function: &Function, body: &Statement) -> String {
        let has_result = function.result != Type::Void;
        let leave = if has_result { "return clhpp_result;" } else { "return;" };
        let mut body: String = self.function_body(function, body, leave);
        let (result, parameters) = (self.type_name(&function.result), self.parameters(function));
        if !self.is_plain() {
            let default = if has_result {
                format!("{result} clhpp_result = {}; ", self.zero_initialiser(&function.result))
            } else {
                String::new()
            };
            body = format!("{{ {default}{}{body}{leave} }}", self.body.hoisted);
        }
        let (heading, storage) =
            (self.heading(function), if self.is_plain() { "" } else { "CLHPP_FUNCTION " });
        self.item(
            &function.name,
            format!("{heading}{storage}{result} {OWN_NAME}({parameters}) {body}"),
        )
    }

    fn parameter(&mut self, parameter: &Variable) -> String {
        match parameter.declared.ty {
            Type::Object(_) => {
                format!("{} {}", self.object_type(&parameter.declared), self.name(parameter))
            }
            _ if self.is_nested(parameter) => self.copied_parameter(parameter),
            _ => self.declaration(parameter, 1),
        }
    }

    /// A parameter that the function's start copies into a variable.
    fn copied_parameter(&mut self, parameter: &Variable) -> String {
        let given: String = self.name(parameter) + "_given";
        let copy: String = self.definition(parameter, &given);
        self.body.hoisted += &(copy + " ");
        format!("{} {given}", self.type_name(&parameter.declared.ty))
    }

    fn parameters(&mut self, function: &Function) -> String {
        let mut all: Vec<String> =
            Vec::from_iter(self.has_checks().then(|| "clhpp_state *clhpp".into()));
        for parameter in &function.parameters {
            all.push(self.parameter(parameter));
            if matches!(parameter.declared.ty, Type::Object(_)) && !self.is_plain() {
                all.push(format!("ulong {}_flags", self.name(parameter)));
            }
        }
        if all.is_empty() { "void".into() } else { list(all) }
    }

    /// The kernel from its name on, with the hidden arguments of [`clhpp_check::protocol`].
    fn defended_kernel(&mut self, function: &Function, defences: Defences, body: &str) -> String {
        let (mut own, mut flags, mut sizes, mut start) =
            (Vec::new(), Vec::new(), Vec::new(), String::new());
        for (index, parameter) in function.parameters.iter().enumerate() {
            let (declared, name) = (&parameter.declared, self.name(parameter));
            let Some(to) = declared.ty.pointee() else {
                // Drivers for CPUs give all work-items one copy of a struct.
                own.push(match declared.ty {
                    Type::Record(_) => self.copied_parameter(parameter),
                    _ => self.parameter(parameter),
                });
                match declared.ty {
                    _ if declared.ty == Type::SAMPLER => flags.push(format!("ulong {name}_flags")),
                    Type::Object(_) if defences.has_checks => {
                        sizes.push(format!("ulong {name}_flags"))
                    }
                    Type::Object(_) => start += &format!("ulong {name}_flags = 0; "),
                    _ => {}
                }
                continue;
            };
            let constness = if to.is_const { "const " } else { "" };
            let restrict =
                if declared.is_restrict && defences.is_proved { "restrict " } else { "" };
            own.push(format!("{constness}{}{restrict}{name}_base", self.native_pointer(to)));
            let size = if defences.has_checks { format!("{name}_size") } else { "0".into() };
            sizes.extend(defences.has_checks.then(|| format!("ulong {size}")));
            let (pointer, space) = (bounded(to.space), keyword(to.space));
            start += &format!(
                "{pointer} {name} = {pointer}_new(({space}uchar *){name}_base, {size}, {}); ",
                index + 1
            );
        }
        start += &self.local_variables(defences);
        if self.kernel_has_barrier() {
            start += "CLHPP_BARRIERS ";
        }
        let mut end = String::new();
        if defences.has_checks {
            sizes.push("ulong clhpp_zero, global ulong *clhpp_record".into());
            start += &self.state(function, defences);
            let cut_short =
                self.sites.number("made more rounds of loops than this driver allows".into());
            end = format!("clhpp_done: clhpp_finish(clhpp, {cut_short}); ");
        }
        self.printed.private_bytes =
            self.printed.private_bytes.saturating_add(defences.facts.private_bytes);
        let parameters = Some(list([own, flags, sizes].concat())).filter(|all| !all.is_empty());
        format!(
            "{KERNEL_PREFIX}{}({}) {{ {start}{}{body}{end}}}",
            function.name,
            parameters.unwrap_or("void".into()),
            self.body.hoisted
        )
    }

    /// One of the kernel's variables that failed accesses to local memory can go to.
    fn local_sink<'f>(&self, defences: Defences<'f>) -> Option<&'f Variable> {
        let bytes = self.spares[Space::Local as usize].bytes;
        defences
            .facts
            .locals
            .iter()
            .map(|it| &**it)
            .find(|it| bytes > 0 && it.declared.ty.size() >= bytes)
    }

    fn local_variables(&mut self, defences: Defences) -> String {
        let (sink, mut text) = (self.local_sink(defences).map(|it| it.id), String::new());
        for variable in &defences.facts.locals {
            let align = if sink == Some(variable.id) {
                self.spares[Space::Local as usize].align
            } else {
                1
            };
            self.printed.local_bytes += variable.declared.ty.size();
            // A volatile access stops the compiler from treating the unwritten variable as undefined.
            text += &format!(
                "{}; *(volatile local uchar *)&{}; ",
                self.declaration(variable, align),
                self.name(variable)
            );
        }
        text
    }

    /// Declares `clhpp`, with the memory that its checks need.
    fn state(&mut self, function: &Function, defences: Defences) -> String {
        let [global, _, local, private]: [Spare; 4] = self.spares;
        let (form, region) = (&mut self.printed.form, region_bytes(global.bytes as usize));
        (form.has_checks, form.widest_global) = (true, global.bytes as usize);
        self.printed.private_bytes += STATE_BYTES + 2 * private.bytes;
        let mut text = String::from(
            "clhpp_state clhpp[1] = {{0}}; clhpp->zero = clhpp_zero; clhpp->record = clhpp_record; ",
        );
        text += &format!(
            "clhpp->global_zeros = (global uchar *)clhpp_record + {region}; clhpp->global_sink = clhpp->global_zeros + {region}; "
        );
        for name in ["private_zeros", "private_sink"].iter().filter(|_| private.bytes > 0) {
            text += &format!(
                "uchar CLHPP_NESTED(clhpp_{name})[{}]{} = {{0}}; clhpp->{name} = CLHPP_INNER(clhpp_{name}); ",
                private.bytes,
                aligned(private.align)
            );
        }
        // A kernel may use all local memory, so the sink is memory of its own only as a last resort.
        let is_aligned = |it: &&Variable| {
            it.declared
                .ty
                .pointee()
                .is_some_and(|to| to.space == Space::Local && to.ty.align() >= local.align)
        };
        let sink: String = match (
            self.local_sink(defences),
            function.parameters.iter().map(|it| &**it).find(is_aligned),
        ) {
            _ if local.bytes == 0 => "0".into(),
            (Some(variable), _) => format!("&{}", self.name(variable)),
            (_, Some(parameter)) => {
                self.printed.form.widest_local = local.bytes as usize;
                format!("{}_base", self.name(parameter))
            }
            _ => {
                self.printed.local_bytes += local.bytes;
                text += &format!(
                    "local uchar clhpp_sink[{}]{}; *(volatile local uchar *)clhpp_sink; ",
                    local.bytes,
                    aligned(local.align)
                );
                "clhpp_sink".into()
            }
        };
        text += &format!("clhpp->local_sink = CLHPP_SINK({sink}); ");
        if self.needs_ballots {
            self.printed.local_bytes += BALLOT_BYTES;
            text += "volatile local ulong clhpp_ballots[4]; clhpp->ballots = clhpp_ballots; ";
            text += &format!(
                "if ({IS_LEADER}) clhpp_ballots[1] = 0, clhpp_ballots[3] = 0; barrier(CLK_LOCAL_MEM_FENCE); "
            );
        }
        text
    }
}
