clhpp::param_traits! {
    impl Param<clhpp::Program> { //~ error
        CL_PROGRAM_BINARIES = 0x1166 => Pointers: Vec<usize>, "1.0";
    }
}
