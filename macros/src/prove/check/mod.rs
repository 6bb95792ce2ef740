//! The check that each launch of one kernel makes, and its encoding for `clhpp`'s interpreter.

pub mod code;
pub mod interval;

use std::collections::HashSet;

use super::limits;
use super::term::Input;
use code::{Code, NO, Number, Step, YES};

/// What a launch must meet.
pub struct Requirement {
    pub is_met: Number,
    /// What the kernel could do otherwise. Each NUL stands for one of `shown`.
    pub message: String,
    pub shown: [Number; 2],
}

/// What a kernel does with the memory that one parameter points to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Use {
    pub name: String,
    pub reads: bool,
    pub writes: bool,
    pub is_constant: bool,
    /// The greatest alignment of any access.
    pub align: u64,
}

/// One kernel's check, while it is put together from the readings of its source.
pub struct Draft {
    pub code: Code,
    pub requirements: Vec<Requirement>,
    met: HashSet<Number>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Check {
    /// Ten bytes each: an operator and four operands, as little-endian `u16`s.
    pub operations: Vec<u8>,
    /// How many operations at the start read the launch. They fill the registers from 1 on.
    pub inputs: usize,
    pub constants: Vec<i128>,
    pub messages: Vec<String>,
    pub registers: usize,
    pub uses: Vec<Use>,
    pub required_size: Option<[u64; 3]>,
    pub local_bytes: u64,
    pub private_bytes: u64,
}

impl Draft {
    pub fn new() -> Self {
        Self { code: Code::new(), requirements: Vec::new(), met: HashSet::from([YES]) }
    }

    pub fn require(&mut self, requirement: Requirement) {
        if self.met.insert(requirement.is_met) {
            self.requirements.push(requirement);
        }
    }

    fn is_input(&self, item: &Item) -> bool {
        matches!(item, Item::Step(number) if matches!(self.code.steps[number.0 as usize], Step::Input(_)))
    }

    /// The steps that the requirements need, with the requirements among them, in the order in which
    /// they were made, but inputs first. Each comes with its operands.
    fn schedule(&self) -> Vec<(Item, [Number; 3])> {
        let (mut order, mut is_placed) = (Vec::new(), vec![false; self.code.steps.len()]);
        // Register 0 always holds zero.
        is_placed[NO.0 as usize] = true;
        for (index, Requirement { is_met, shown, .. }) in self.requirements.iter().enumerate() {
            let needs = [*is_met, shown[0], shown[1]];
            let (mut open, mut new) = (needs.to_vec(), Vec::new());
            while let Some(number) = open.pop() {
                if !std::mem::replace(&mut is_placed[number.0 as usize], true) {
                    let operands = match self.code.steps[number.0 as usize] {
                        Step::Constant(_) | Step::Input(_) => [NO; 3],
                        Step::Binary(_, a, b) => [a, b, NO],
                        Step::Select(truth, a, b) => [truth, a, b],
                    };
                    open.extend(operands);
                    new.push((number, operands));
                }
            }
            new.sort_unstable();
            order.extend(new.into_iter().map(|(number, operands)| (Item::Step(number), operands)));
            order.push((Item::Requirement(index), needs));
        }
        order.sort_by_key(|(item, _)| !self.is_input(item));
        order
    }

    /// Adds the operations to `check`, unless they pass the limits.
    pub fn encode(&self, check: &mut Check) -> Option<()> {
        let order = Some(self.schedule()).filter(|order| order.len() <= limits::OPERATIONS)?;
        let (mut last_use, mut register) =
            (vec![0; self.code.steps.len()], vec![0; self.code.steps.len()]);
        for (at, (_, operands)) in order.iter().enumerate() {
            operands.iter().for_each(|operand| last_use[operand.0 as usize] = at);
        }
        let mut free = Vec::new();
        (check.registers, check.inputs) =
            (1, order.iter().filter(|(item, _)| self.is_input(item)).count());
        for (at, (item, operands)) in order.into_iter().enumerate() {
            let [a, b, c] = operands.map(|operand| register[operand.0 as usize]);
            for operand in operands.into_iter().filter(|&operand| operand != NO) {
                if last_use[operand.0 as usize] == at {
                    last_use[operand.0 as usize] = usize::MAX;
                    free.push(register[operand.0 as usize]);
                }
            }
            let (operator, result, operands) = match item {
                Item::Requirement(index) => (
                    b'!',
                    position(&mut check.messages, &self.requirements[index].message),
                    [a, b, c],
                ),
                Item::Step(number) => {
                    let result = free.pop().unwrap_or(check.registers);
                    (register[number.0 as usize], check.registers) =
                        (result, check.registers.max(result + 1));
                    let (operator, operands) = match self.code.steps[number.0 as usize] {
                        Step::Constant(value) => {
                            (b'c', [position(&mut check.constants, &value), 0, 0])
                        }
                        Step::Input(input) => encode_input(input, &mut check.constants),
                        Step::Binary(operator, ..) => (operator as u8, [a, b, c]),
                        Step::Select(..) => (b'?', [a, b, c]),
                    };
                    (operator, result, operands)
                }
            };
            for field in [operator.into(), result, operands[0], operands[1], operands[2]] {
                check.operations.extend(u16::try_from(field).ok()?.to_le_bytes());
            }
        }
        (check.registers <= limits::REGISTERS).then_some(())
    }
}

enum Item {
    Step(Number),
    Requirement(usize),
}

/// Where `item` is in `list`, to which it is added if it is new.
fn position<T: PartialEq + Clone>(list: &mut Vec<T>, item: &T) -> usize {
    list.iter().rposition(|known| known == item).unwrap_or_else(|| {
        list.push(item.clone());
        list.len() - 1
    })
}

fn encode_input(input: Input, constants: &mut Vec<i128>) -> (u8, [usize; 3]) {
    match input {
        Input::Value { parameter, offset, ty } => (
            if ty.is_signed() { b'i' } else { b'u' },
            [parameter, offset as usize, ty.bits() as usize / 8],
        ),
        Input::Length { parameter, unit } => {
            (b'n', [parameter, position(constants, &unit.into()), 0])
        }
        Input::Extent { parameter, axis } => (b'e', [parameter, axis, 0]),
        Input::Sampling { parameter } => (b'S', [parameter, 0, 0]),
        Input::Offset(axis) => (b'o', [axis, 0, 0]),
        Input::GlobalSize(axis) => (b'g', [axis, 0, 0]),
        Input::LeastLocalSize(axis) => (b'l', [axis, 0, 0]),
        Input::MostLocalSize(axis) => (b'L', [axis, 0, 0]),
        Input::Dimensions => (b'd', [0; 3]),
        Input::SizeMax => (b'z', [0; 3]),
    }
}
