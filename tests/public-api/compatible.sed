# Changes that reword lines of released.txt and break no program, such as a new type parameter that has
# a default. Each is a substitution, after a comment that says why it is no break. A release empties this.

# The private traits that seal these have moved, and no program can name them.
s/object::grain::private/object::svm::grain::private/
s/object::image_kind::private/object::image::image_kind::private/
s/command::slots::private/command::common_args::private/

# A parameter's name, and the form of private fields, are not seen by a program.
s/vouched_flags: /vendor_flags: /
s/^(pub struct PendingFuture<H>)\(_\)$/\1/

# The bound moved from the `impl` to the function.
s/^pub fn KernelFunctor<S>::new\(.*/& where S: KernelParam/

# `Failed` is `Sync` for every type.
s/^(impl<T> Sync for Failed<T>) where T: Sync$/\1/

# Every `Into<NDRange>` is an `IntoNDRange`, which has a better compile error.
/ (EnqueueArgs|ext::command_buffer::Change)</ s/impl Into<NDRange>/impl IntoNDRange/g

# `&Buffer<T>` and every `KernelValue` are `AsArg`, so these cover them.
s/^impl<T: bytemuck::pod::Pod> (ArgFor<Buffer<Void>>) for &Buffer<T>$/impl<A: AsArg<Targetobject::kernel::arg::AnyBuffer>> \1 for A/
s/^impl<T: vector::KernelValue> (ArgFor<Buffer<T>>) for &Buffer<T>$/impl<T: vector::KernelValue, A: AsArg<Targetobject::kernel::arg::BufferOf<T>>> \1 for A/
s/^impl<T: [a-zA-Z:]*> KernelArg for (&Buffer<T>|T)$/impl<A: AsArg<Targetobject::kernel::arg::ArgTarget>> KernelArg for A/

# Every `AsRef<[Event]>` is a `WaitList` that is held as a slice.
/::after[<(].*AsRef<\[Event\]>/ {
    s/after<'a>/after<'a, Form, L: WaitList<'a, Form> + ?Sized>/
    s/after\(/after<Form, L: WaitList<'a, Form> + ?Sized>(/
    s/impl AsRef<\[Event\]> \+ \?Sized/L/
    s/true>$/true, <L as WaitList>::Held>/
}

# `Submission` has a last type parameter, whose default is that slice.
/(^| )Submission<.*WAITS/ {
    s/^(pub struct .*bool)>/\1, W>/
    s/^(impl<.* M: Debug, const WAITS: bool)>/\1, W: Debug>/
    s/^(impl<.*bool)> (Send|Sync) (.*) where /\1, W> \2 \3 where W: \2, /
    s/^(impl<.*bool)> /\1, W: command::wait_list::HeldEvents> /
    s/WAITS>/WAITS, W>/g
}
