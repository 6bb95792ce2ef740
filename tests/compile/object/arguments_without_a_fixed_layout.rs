unsafe fn set(kernel: &clhpp::Kernel) {
    unsafe {
        let _ = kernel.set_arg(0, true); //~ E0277 `bool` cannot be a kernel argument
        let _ = kernel.set_arg(0, 1_usize); //~ E0277 `usize` cannot be a kernel argument
        let _ = kernel.set_arg(0, [0_f32; 3]); //~ E0277 `[f32; 3]` cannot be a kernel argument
    }
}
