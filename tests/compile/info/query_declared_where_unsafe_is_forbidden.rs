#![forbid(unsafe_code)]
clhpp::param_traits! {
    unsafe impl Param<clhpp::Program> {
        CL_PROGRAM_BINARIES = 0x1166 => Pointers: Vec<usize>, "1.0";
    }
}

fn main() {}
