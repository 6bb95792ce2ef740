use clhpp::*;

fn call(context: &Context, queue: &CommandQueue, buffer: &Buffer<u8>, functor: KernelFunctor<()>) {
    let (kernel, range) = (functor.kernel(), EnqueueArgs::new(queue, 1));
    let _ = load_library("libOpenCL.so"); //~ E0133 load_library
    let _ = Context::from_raw(context.as_raw()); //~ E0133 from_raw
    let _ = Context::retain(context.as_raw()); //~ E0133 retain
    let _ = Program::from_binaries(context, &[]); //~ E0133 from_binaries
    let _ = Program::from_il(context, &[]); //~ E0133 from_il
    let _ = Buffer::<u8>::uninit(context, 1); //~ E0133 uninit
    let _ = Buffer::<u8>::builder(context).borrowing(&mut 0, 1); //~ E0133 borrowing
    let _ = queue.non_blocking(); //~ E0133 non_blocking
    let _ = buffer.map(queue, .., MapFlags::READ); //~ E0133 map
    let _ = kernel.set_arg(0, buffer); //~ E0133 set_arg
    let _ = kernel.launch(range); //~ E0133 launch
    let _ = functor.call(range, ()); //~ E0133 call
    let _ = UserEvent::new(context); //~ E0133 new
}
