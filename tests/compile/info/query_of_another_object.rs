use clhpp::info::{build, device, work_group};
use clhpp::{Kernel, Platform, Program};

fn ask(platform: &Platform, program: &Program, kernel: &Kernel) {
    let _ = platform.get_info::<device::Name>(); //~ E0277 Name` is not a query of ... Platform`
    let _ = program.get_info::<build::Log>(); //~ E0277 Log` is not a query of ... Program`
    let _ = kernel.get_arg_info::<work_group::WorkGroupSize>(0);
    //~^ E0277 WorkGroupSize` is not a query of ... KernelArg`
}
