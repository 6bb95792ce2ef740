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
    assemble(bound, &instructions)
}

/// A module whose ids are less than `bound`.
fn assemble(bound: u32, instructions: &[(u32, &[u32])]) -> Vec<u8> {
    let mut words = vec![0x0723_0203, 0x0001_0000, 0, bound, 0];
    for &(opcode, operands) in instructions {
        words.push((operands.len() as u32 + 1) << 16 | opcode);
        words.extend(operands);
    }
    bytemuck::cast_slice(&words).to_vec()
}

fn load(rig: &Rig) -> Option<Program> {
    load_module(rig, &module())
}

fn load_module(rig: &Rig, module: &[u8]) -> Option<Program> {
    let present = rig.ask::<device::IlVersion>().as_str().contains("SPIR-V");
    // SAFETY: the module is valid.
    offered(present, unsafe { Program::from_il(&rig.context, module) }, "CL_DEVICE_IL_VERSION")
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

#[test]
fn a_variable_keeps_its_value_when_the_binaries_are_read() -> Result<()> {
    // `global uint n = 7; kernel void k(global uint *x) { *x = n; n = 0; }`
    let [kernel, void, uint, pointer, signature, seven, zero, n, x, entry, value, bound] =
        std::array::from_fn(|index| index as u32 + 1);
    let module = assemble(
        bound,
        &[
            (17, &[4]),                          // OpCapability Addresses
            (17, &[6]),                          // OpCapability Kernel
            (14, &[2, 2]),                       // OpMemoryModel Physical64 OpenCL
            (15, &[6, kernel, b'k'.into()]),     // OpEntryPoint Kernel
            (3, &[3, 200_000]),                  // OpSource OpenCL_C 2.0
            (5, &[n, b'n'.into()]),              // OpName
            (19, &[void]),                       // OpTypeVoid
            (21, &[uint, 32, 0]),                // OpTypeInt
            (32, &[pointer, 5, uint]),           // OpTypePointer CrossWorkgroup
            (33, &[signature, void, pointer]),   // OpTypeFunction
            (43, &[uint, seven, 7]),             // OpConstant
            (43, &[uint, zero, 0]),              // OpConstant
            (59, &[pointer, n, 5, seven]),       // OpVariable CrossWorkgroup
            (54, &[void, kernel, 0, signature]), // OpFunction
            (55, &[pointer, x]),                 // OpFunctionParameter
            (248, &[entry]),                     // OpLabel
            (61, &[uint, value, n]),             // OpLoad
            (62, &[x, value]),                   // OpStore
            (62, &[n, zero]),                    // OpStore
            (253, &[]),                          // OpReturn
            (56, &[]),                           // OpFunctionEnd
        ],
    );
    let rig = Rig::new()?;
    if rig.ask::<device::MaxGlobalVariableSize>() == 0 {
        harness::skip("the device has no program-scope variables");
        return Ok(());
    }
    let Some(program) = load_module(&rig, &module) else { return Ok(()) };
    program.build("")?;
    assert!(!program.get_info::<program::Binaries>()?[0].is_empty());
    let kernel = Kernel::new(&program, "k")?;
    // SAFETY: the kernel writes one element.
    assert_eq!(unsafe { [rig.output_of(&kernel, 1)?, rig.output_of(&kernel, 1)?] }, [[7], [0]]);
    Ok(())
}

#[test]
fn an_image_that_was_never_set_is_named_though_the_kernel_has_no_type_names() -> Result<()> {
    // `kernel void k(write_only image2d_t image) {}`
    let [kernel, void, image, signature, parameter, entry, bound] =
        std::array::from_fn(|index| index as u32 + 1);
    let module = assemble(
        bound,
        &[
            (17, &[4]),                                // OpCapability Addresses
            (17, &[6]),                                // OpCapability Kernel
            (17, &[13]),                               // OpCapability ImageBasic
            (14, &[2, 2]),                             // OpMemoryModel Physical64 OpenCL
            (15, &[6, kernel, b'k'.into()]),           // OpEntryPoint Kernel
            (3, &[3, 102_000]),                        // OpSource OpenCL_C 1.2
            (19, &[void]),                             // OpTypeVoid
            (25, &[image, void, 1, 0, 0, 0, 0, 0, 1]), // OpTypeImage 2D WriteOnly
            (33, &[signature, void, image]),           // OpTypeFunction
            (54, &[void, kernel, 0, signature]),       // OpFunction
            (55, &[image, parameter]),                 // OpFunctionParameter
            (248, &[entry]),                           // OpLabel
            (253, &[]),                                // OpReturn
            (56, &[]),                                 // OpFunctionEnd
        ],
    );
    let Some(rig) = Rig::with_images()? else { return Ok(()) };
    let Some(program) = load_module(&rig, &module) else { return Ok(()) };
    program.build("")?;
    // SAFETY: the driver refuses the launch.
    let error =
        unsafe { Kernel::new(&program, "k")?.launch_task(&rig.queue) }.unwrap_err().to_string();
    assert!(error.contains("argument 0 ") && error.ends_with("was never set"), "{error}");
    Ok(())
}
