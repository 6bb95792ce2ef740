//! Programs from SPIR-V.

use crate::rig::{Rig, offered};
use clhpp::info::{device, program};
use clhpp::*;

/// `kernel void k(global uint *x) { *x = C; }`, where `C` is specialization constant 3 and is 7
/// unless it is set.
fn module() -> Vec<u8> {
    let [kernel, constant, void, uint, pointer, signature, x, entry, bound] =
        std::array::from_fn(|index| index as u32 + 1);
    let instructions: [(u32, &[u32]); 17] = [
        (17, &[4]),                          // OpCapability Addresses
        (17, &[6]),                          // OpCapability Kernel
        (14, &[2, 2]),                       // OpMemoryModel Physical64 OpenCL
        (15, &[6, kernel, b'k'.into()]),     // OpEntryPoint Kernel
        (3, &[3, 102_000]),                  // OpSource OpenCL_C 1.2
        (71, &[constant, 1, 3]),             // OpDecorate SpecId
        (19, &[void]),                       // OpTypeVoid
        (21, &[uint, 32, 0]),                // OpTypeInt
        (32, &[pointer, 5, uint]),           // OpTypePointer CrossWorkgroup
        (33, &[signature, void, pointer]),   // OpTypeFunction
        (50, &[uint, constant, 7]),          // OpSpecConstant
        (54, &[void, kernel, 0, signature]), // OpFunction
        (55, &[pointer, x]),                 // OpFunctionParameter
        (248, &[entry]),                     // OpLabel
        (62, &[x, constant]),                // OpStore
        (253, &[]),                          // OpReturn
        (56, &[]),                           // OpFunctionEnd
    ];
    let mut words = vec![0x0723_0203, 0x0001_0000, 0, bound, 0];
    for (opcode, operands) in instructions {
        words.push((operands.len() as u32 + 1) << 16 | opcode);
        words.extend(operands);
    }
    bytemuck::cast_slice(&words).to_vec()
}

fn load(rig: &Rig) -> Option<Program> {
    let present = rig.ask::<device::IlVersion>().as_str().contains("SPIR-V");
    // SAFETY: the module is valid.
    offered(present, unsafe { Program::from_il(&rig.context, &module()) }, "CL_DEVICE_IL_VERSION")
}

fn run(rig: &Rig, program: &Program) -> Result<Vec<u32>> {
    program.build("")?;
    // SAFETY: the kernel writes one element.
    unsafe { rig.output_of(&Kernel::new(program, "k")?, 1) }
}

#[test]
fn a_module_runs() -> Result<()> {
    let rig = Rig::new()?;
    let Some(program) = load(&rig) else { return Ok(()) };
    assert_eq!(program.get_info::<program::Il>()?, module());
    assert_eq!(run(&rig, &program)?, [7]);
    Ok(())
}

#[test]
fn a_specialization_constant_changes_the_result() -> Result<()> {
    let rig = Rig::new()?;
    let Some(program) = load(&rig) else { return Ok(()) };
    let unknown = program.set_specialization_constant(4, 1_u32).unwrap_err();
    // rusticl 26 gives the second.
    let statuses = [Status::INVALID_SPEC_ID, Status::INVALID_VALUE].map(Some);
    assert!(statuses.contains(&unknown.status()), "{unknown}");
    let short = program.set_specialization_constant(3, 1_u8).unwrap_err();
    assert_eq!(short.kind(), ErrorKind::Driver, "{short}");
    program.set_specialization_constant(3, 99_u32)?;
    assert_eq!(run(&rig, &program)?, [99]);
    Ok(())
}
