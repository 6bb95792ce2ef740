//! What a command can wait for.

use crate::handle::{Event, EventId};
use std::marker::PhantomData;

/// The events that [`after`](crate::CommandQueue::after) takes: one [`Event`], an array, slice or `Vec`
/// of events, or an array of up to 16 references to events. Only this crate implements it, and `Form`
/// is always inferred.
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
pub trait WaitList<'a, Form> {
    /// How a [`Submission`](crate::Submission) holds the list.
    #[doc(hidden)]
    type Held: HeldEvents;

    #[doc(hidden)]
    fn hold(&'a self, _: Seal) -> Self::Held;
}

/// Other crates cannot name it, and so cannot implement [`WaitList`].
pub struct Seal;

/// The handles of a wait list, side by side as C takes them.
pub trait HeldEvents: Copy {
    fn events(&self) -> &[Event];
}

impl HeldEvents for &[Event] {
    #[inline(always)]
    fn events(&self) -> &[Event] {
        self
    }
}

/// The form of a list that owns its events.
pub enum Owned {}

#[diagnostic::do_not_recommend]
impl<'a, L: AsRef<[Event]> + ?Sized> WaitList<'a, Owned> for L {
    type Held = &'a [Event];

    #[inline(always)]
    fn hold(&'a self, _: Seal) -> &'a [Event] {
        self.as_ref()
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

/// The form of a list of references.
pub enum References {}

// Not for every length, nor for slices: the type of `after(&[])` could then not be inferred.
macro_rules! arrays {
    ($($len:literal)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'a> WaitList<'a, References> for [&Event; $len] {
            type Held = Borrowed<'a, $len>;

            #[inline(always)]
            fn hold(&'a self, _: Seal) -> Self::Held {
                Borrowed(self.map(Event::id), PhantomData)
            }
        }
    )*};
}

arrays!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
