use clhpp::Kernel;

fn shared<T: Sync>(_: &T) {}

fn share(kernel: Kernel) {
    shared(&kernel); //~ E0277
    let _ = kernel.clone(); //~ E0599 `clone`
}
