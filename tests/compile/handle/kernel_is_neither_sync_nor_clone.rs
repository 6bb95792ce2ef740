use clhpp::Kernel;

fn shared<T: Sync>(_: &T) {}

fn share(kernel: Kernel) {
    shared(&kernel);
    let _ = kernel.clone();
}

fn main() {}
