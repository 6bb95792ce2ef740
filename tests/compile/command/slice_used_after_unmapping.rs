use clhpp::grain::{Coarse};
use clhpp::{CommandQueue, Mapped, Svm};

fn buffer(mapped: Mapped<'_, u8>, queue: &CommandQueue) -> u8 {
    let slice = &mapped[..];
    let _ = mapped.unmap(queue); //~ E0505
    slice[0]
}

fn svm(svm: &mut Svm<u8, Coarse>, queue: &CommandQueue) -> u8 {
    let mapped = svm.map(queue, ..).unwrap();
    let slice = &mapped[..];
    drop(mapped); //~ E0505
    slice[0]
}
