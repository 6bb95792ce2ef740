use clhpp::{Buffer, CommandQueue, Result};

fn too_short(buffer: &Buffer<u8>, queue: &CommandQueue) -> Result<()> {
    clhpp::scope(|scope| {
        let mut data = [0];
        buffer.read(scope.on(queue), 0, &mut data) //~ E0597
    })
}

fn read_inside(buffer: &Buffer<u8>, queue: &CommandQueue, mut data: [u8; 1]) -> Result<u8> {
    clhpp::scope(|scope| {
        buffer.read(scope.on(queue), 0, &mut data)?;
        Ok(data[0]) //~ E0503
    })
}

fn changed_inside(buffer: &Buffer<u8>, queue: &CommandQueue, mut data: [u8; 1]) -> Result<()> {
    clhpp::scope(|scope| {
        buffer.write(scope.on(queue), 0, &data)?;
        data[0] = 1; //~ E0506
        Ok(())
    })
}

fn scope_escapes(queue: &CommandQueue) {
    let _ = clhpp::scope(|scope| Ok(scope.on(queue))); //~ error
}
