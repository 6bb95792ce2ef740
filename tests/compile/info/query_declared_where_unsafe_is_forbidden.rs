#![forbid(unsafe_code)]
clhpp::param_traits! { //~ E0453
    unsafe impl Param<clhpp::Program> {
        CL_PROGRAM_BINARIES = 0x1166 => Pointers: Vec<usize>, "1.0";
    }
}
