unsafe fn set(kernel: &clhpp::Kernel) {
    unsafe {
        let _ = kernel.set_arg(0, true);
        let _ = kernel.set_arg(0, 1_usize);
        let _ = kernel.set_arg(0, [0_f32; 3]);
    }
}

fn main() {}
