use clhpp::{Buffer, CommandQueue, EnqueueArgs, Event, Kernel, KernelFunctor, Program};

type Range<'a> = EnqueueArgs<&'a CommandQueue>;
type Scale = KernelFunctor<(Buffer<f32>, u32)>;

fn ranges(queue: &CommandQueue, width: u32, n: usize) {
    let _ = EnqueueArgs::new(queue, width);
    //~^ E0277 `u32` cannot be the global size ... write a `usize` ... `as usize`
    let _ = EnqueueArgs::new(queue, (n, n));
    //~^ E0277 `(usize, usize)` cannot be the global size ... `[width, height]`
    let _ = EnqueueArgs::new(queue, 0..n);
    //~^ E0277 cannot be the global size ... `.offset(start)`
    let _ = EnqueueArgs::new(queue, n).local([width, width]);
    //~^ E0277 `[u32; 2]` cannot be the global size, local size or offset
    let _ = EnqueueArgs::groups(queue, [n; 4], 1);
    //~^ E0277 `[usize; 4]` cannot be the global size
}

fn queue_by_value(queue: CommandQueue) {
    let _ = EnqueueArgs::new(queue, 1); //~ E0277 does not take commands
}

fn wait_lists(queue: &CommandQueue, x: &Buffer<u8>, maybe: Option<Event>, some: Vec<&Event>) {
    let no_event = x.fill(queue, .., 0).unwrap();
    let _ = queue.after(&no_event);
    //~^ E0277 `()` is not a wait list ... `queue.with_event()`
    let _ = queue.after(&queue.marker());
    //~^ E0277 is not a wait list ... a `Result` needs `?`
    let _ = queue.after(&maybe);
    //~^ E0277 is not a wait list ... `option.as_slice()`
    let _ = queue.with_event().after(&some);
    //~^ E0277 is not a wait list ... `.cloned()`
}

fn signatures(program: &Program) {
    let _ = KernelFunctor::<(&Buffer<f32>, u32)>::new(program, "k");
    //~^ E0277 cannot be a kernel parameter ... `Buffer<T>` without `&`
    let _ = KernelFunctor::<(Buffer<f32>, usize)>::new(program, "k");
    //~^ E0277 usize)` cannot be a kernel parameter ... in place of `usize`
}

struct Tensor(Buffer<f32>);

unsafe fn arguments(scale: Scale, range: Range, x: Buffer<f32>, tensor: &Tensor, kernel: Kernel) {
    let _ = unsafe { scale.call(range, (&x, x.len())) };
    //~^ E0277 `usize` does not fit a kernel parameter of type `u32` ... `n as u32`
    let _ = unsafe { scale.call(range, (x.clone(), 1)) };
    //~^ E0277 does not fit a kernel parameter ... `&buffer`
    let _ = unsafe { scale.call(range, &x) };
    //~^ E0277 does not fit a kernel parameter ... one tuple with an item for each parameter
    let _ = unsafe { scale.call(range, (tensor, 1)) };
    //~^ E0277 `&Tensor` does not fit a kernel parameter ... `AsArg`
    let _ = unsafe { kernel.set_arg(0, x.len()) };
    //~^ E0277 `usize` cannot be a kernel argument ... `n as u32`
}
