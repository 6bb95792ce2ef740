use clhpp::*;

fn call(context: &Context, queue: &CommandQueue, buffer: &Buffer<u8>, functor: KernelFunctor<()>) {
    let (kernel, range) = (functor.kernel(), EnqueueArgs::new(queue, 1));
    let _ = load_library("libOpenCL.so");
    let _ = Context::from_raw(context.as_raw());
    let _ = Context::retain(context.as_raw());
    let _ = Program::from_binaries(context, &[]);
    let _ = Program::from_il(context, &[]);
    let _ = Buffer::<u8>::uninit(context, 1);
    let _ = Buffer::<u8>::builder(context).borrowing(&mut 0, 1);
    let _ = queue.non_blocking();
    let _ = buffer.map(queue, .., MapFlags::READ);
    let _ = kernel.set_arg(0, buffer);
    let _ = kernel.launch(range);
    let _ = functor.call(range, ());
    let _ = UserEvent::new(context);
}

fn main() {}
