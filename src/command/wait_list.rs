//! What a command can wait for.

use crate::handle::{Event, EventId};
use crate::object::event::user::UserEvent;
use std::marker::PhantomData;

/// The events that [`after`](crate::CommandQueue::after) takes: one [`Event`] or [`UserEvent`], a
/// [`Pending`](crate::Pending), an array, slice or `Vec` of events, or an array of references to
/// events. Only this crate implements it.
///
/// ```
/// let queue = clhpp::CommandQueue::get_default()?;
/// let (a, b) = (queue.marker()?, queue.marker()?);
/// queue.after(&[&a, &b]).marker()?.wait()?;
/// assert!(a.is_complete()? && b.is_complete()?);
/// # Ok::<(), clhpp::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a wait list",
    label = "write `&event`, `&[&a, &b]`, or `&events` for a `Vec<Event>`",
    note = "a command returns an `Event` only if it is given `queue.with_event()`, and a `Result` needs `?`",
    note = "for an `Option<Event>` write `option.as_slice()`, and collect references with `.cloned()`"
)]
pub trait WaitList {
    /// How a [`Submission`](crate::Submission) holds the list.
    #[doc(hidden)]
    type Held<'a>: HeldEvents
    where
        Self: 'a;

    #[doc(hidden)]
    fn hold(&self, _: Seal) -> Self::Held<'_>;
}

/// Other crates cannot name it, and so cannot implement [`WaitList`].
pub struct Seal;

/// The handles of a wait list, side by side as C takes them.
pub trait HeldEvents: Copy {
    fn events(&self) -> &[Event];
}

impl HeldEvents for () {
    #[inline(always)]
    fn events(&self) -> &[Event] {
        &[]
    }
}

impl HeldEvents for &[Event] {
    #[inline(always)]
    fn events(&self) -> &[Event] {
        self
    }
}

/// Copies of the handles of events that are borrowed for `'a`.
#[derive(Clone, Copy, Debug)]
pub struct Borrowed<'a, const N: usize>([EventId; N], PhantomData<&'a Event>);

impl<const N: usize> HeldEvents for Borrowed<'_, N> {
    #[inline(always)]
    fn events(&self) -> &[Event] {
        // SAFETY: an `Event` has the layout of its id, the borrows keep the events alive, and nothing
        // can be dropped through a shared reference.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), N) }
    }
}

/// `slices! { [generics] List; }` implements [`WaitList`] for types that are `AsRef<[Event]>`. A
/// blanket impl would overlap the one for arrays of references.
macro_rules! slices {
    ($([$($generics:tt)*] $list:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $crate::WaitList for $list {
            type Held<'a> = &'a [Event] where Self: 'a;

            #[inline(always)]
            fn hold(&self, _: $crate::command::wait_list::Seal) -> &[Event] {
                self.as_ref()
            }
        }
    )*};
}

pub(super) use slices;

slices! {
    [] Event;
    [] UserEvent;
    [] [Event];
    [] Vec<Event>;
    [const N: usize] [Event; N];
}

#[diagnostic::do_not_recommend]
impl<const N: usize> WaitList for [&Event; N] {
    type Held<'a>
        = Borrowed<'a, N>
    where
        Self: 'a;

    #[inline(always)]
    fn hold(&self, _: Seal) -> Borrowed<'_, N> {
        Borrowed(self.map(Event::id), PhantomData)
    }
}

#[diagnostic::do_not_recommend]
impl<L: WaitList + ?Sized> WaitList for &L {
    type Held<'a>
        = L::Held<'a>
    where
        Self: 'a;

    #[inline(always)]
    fn hold(&self, seal: Seal) -> L::Held<'_> {
        L::hold(self, seal)
    }
}
