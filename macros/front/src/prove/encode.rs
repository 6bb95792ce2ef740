//! Writes the steps that some numbers need as a formula for the launch.

use clhpp_check::{Formula, Input, Operation};

use super::code::{Code, Number, Step};

/// The most steps of a formula.
pub const STEPS: usize = 8000;

/// The formula, and the step of each of `wanted`. The last of them is the formula's last step.
/// `None` if that takes too many steps.
pub fn encode(code: &Code, wanted: &[Number]) -> Option<(Formula, Vec<u16>)> {
    let (mut is_needed, mut open) = (vec![false; code.steps.len()], wanted.to_vec());
    while let Some(number) = open.pop() {
        if !std::mem::replace(&mut is_needed[number.0 as usize], true) {
            match code.steps[number.0 as usize] {
                Step::Constant(_) | Step::Input(_) => {}
                Step::Binary(_, a, b) => open.extend([a, b]),
                Step::Select(truth, a, b) => open.extend([truth, a, b]),
            }
        }
    }
    let mut order: Vec<usize> = (0..code.steps.len()).filter(|&index| is_needed[index]).collect();
    if order.len() >= STEPS {
        return None;
    }
    order.sort_by_key(|&index| !matches!(code.steps[index], Step::Input(_)));
    let (mut inputs, mut constants, mut operations) =
        (Vec::<Input>::new(), Vec::<i128>::new(), Vec::<Operation>::new());
    let mut positions: Vec<u16> = vec![0; code.steps.len()];
    for (position, &index) in order.iter().enumerate() {
        positions[index] = position as u16;
        let of = |number: Number| positions[number.0 as usize];
        match code.steps[index] {
            Step::Input(input) => inputs.push(input),
            Step::Constant(value) => {
                operations.push(Operation::Constant(constants.len() as u16));
                constants.push(value);
            }
            Step::Binary(operator, a, b) => {
                operations.push(Operation::Binary(operator, of(a), of(b)))
            }
            Step::Select(truth, a, b) => {
                operations.push(Operation::Select(of(truth), of(a), of(b)))
            }
        }
    }
    let steps: Vec<u16> = wanted.iter().map(|number| positions[number.0 as usize]).collect();
    if let Some(&last) = steps.last().filter(|&&last| usize::from(last) + 1 != order.len()) {
        operations.push(Operation::Select(last, last, last));
    }
    let operations: Vec<u64> = operations.into_iter().map(Operation::encode).collect();
    Some((
        Formula {
            inputs: inputs.into(),
            constants: constants.into(),
            operations: operations.into(),
        },
        steps,
    ))
}
