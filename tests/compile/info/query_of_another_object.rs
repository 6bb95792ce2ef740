use clhpp::info::{build, device, work_group};
use clhpp::{Kernel, Platform, Program};

fn ask(platform: &Platform, program: &Program, kernel: &Kernel) {
    let _ = platform.get_info::<device::Name>();
    let _ = program.get_info::<build::Log>();
    let _ = kernel.get_arg_info::<work_group::WorkGroupSize>(0);
}

fn main() {}
