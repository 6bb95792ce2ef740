use clhpp::{Buffer, CommandQueue, Pending};

fn out_of_it() {
    let mut kept: &[u8] = &[];
    let _ = Pending::start(vec![0_u8], |_, data| {
        kept = data; //~ E0521
        Ok(())
    });
}

fn into_it(buffer: &Buffer<u8>, queue: &CommandQueue, borrowed: &mut [u8]) {
    let pending = Pending::start(vec![0_u8], |scope, _| buffer.read(scope.on(queue), 0, borrowed));
    //~^ E0521
    std::mem::forget(pending);
}
