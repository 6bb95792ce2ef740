//! The types of entry points' parameters: how each is checked and recorded.

use crate::ledger::Kind;
use crate::raw::{Address, In, List, Out, Text};
use crate::record::Arg;
use crate::state::State;

pub trait Param: Sized {
    /// The form in which an entry point's body sees it.
    type Plain;

    fn plain(self) -> Self::Plain;

    fn show(&self) -> Arg;

    fn check(&self, _: &mut State) {}

    fn take(self, state: &mut State, name: &'static str) -> Self::Plain {
        self.check(state);
        if !state.script.forgetful {
            state.current.call.args.push((name, self.show()));
        }
        self.plain()
    }
}

/// Implements [`Param`] for types that need no check.
macro_rules! unchecked {
    ($($(for<$generic:ident>)? ($type:ty) -> $plain:ty: |$it:ident| $convert:expr, $show:expr;)*) => {$(
        impl$(<$generic>)? Param for $type {
            type Plain = $plain;

            fn plain(self) -> $plain {
                let $it = self;
                $convert
            }

            fn show(&self) -> Arg {
                let $it = self;
                $show
            }
        }
    )*};
}

pub type Notify1 = Option<extern "system" fn(usize)>;
pub type Notify2 = Option<extern "system" fn(usize, usize)>;
pub type Notify4 = Option<extern "system" fn(usize, usize, usize, usize)>;
pub type NotifyEvent = Option<extern "system" fn(usize, i32, usize)>;
pub type NotifyFree = Option<extern "system" fn(usize, u32, usize, usize)>;

unchecked! {
    (i32) -> Self: |it| it, Arg::Int(*it as u64);
    (u32) -> Self: |it| it, Arg::Int((*it).into());
    (u64) -> Self: |it| it, Arg::Int(*it);
    (usize) -> Self: |it| it, Arg::Int(*it as u64);
    (Address) -> usize: |it| it.0, Arg::pointer(it.0);
    (Text) -> String: |it| it.read().unwrap_or_default(), it.read().map_or(Arg::Null, Arg::Text);
    (List<u8>) -> Self: |it| it, it.0.clone().map_or(Arg::Null, Arg::Bytes);
    for<T> (Out<T>) -> Self: |it| it, Arg::pointer(it.0 as usize);
    (Notify1) -> Self: |it| it, Arg::pointer(it.map_or(0, |function| function as usize));
    (Notify2) -> Self: |it| it, Arg::pointer(it.map_or(0, |function| function as usize));
    (Notify4) -> Self: |it| it, Arg::pointer(it.map_or(0, |function| function as usize));
    (NotifyEvent) -> Self: |it| it, Arg::pointer(it.map_or(0, |function| function as usize));
    (NotifyFree) -> Self: |it| it, Arg::pointer(it.map_or(0, |function| function as usize));
}

impl<T: Param> Param for List<T> {
    type Plain = List<T::Plain>;

    fn plain(self) -> Self::Plain {
        List(self.0.map(|items| items.into_iter().map(T::plain).collect()))
    }

    fn show(&self) -> Arg {
        self.0.as_ref().map_or(Arg::Null, |items| Arg::List(items.iter().map(T::show).collect()))
    }

    fn check(&self, state: &mut State) {
        self.iter().for_each(|item| item.check(state));
    }
}

macro_rules! handles {
    ($($kind:ident)*) => {$(
        #[repr(transparent)]
        #[derive(Clone, Copy)]
        pub struct $kind<const MAY_BE_NULL: bool = false>(pub usize);

        impl<const MAY_BE_NULL: bool> Param for $kind<MAY_BE_NULL> {
            type Plain = usize;

            fn plain(self) -> usize {
                self.0
            }

            fn show(&self) -> Arg {
                Arg::pointer(self.0)
            }

            fn check(&self, state: &mut State) {
                if !(MAY_BE_NULL && self.0 == 0) {
                    state.current.invalid = state.current.invalid.or(state.check(Kind::$kind, self.0).err());
                }
            }
        }
    )*};
}
handles!(Platform Device Context Queue Mem Sampler Program Kernel Event CommandBuffer MutableCommand Semaphore);

pub const OR_NULL: bool = true;

/// A zero-terminated list of 64-bit properties. That covers `intptr_t` too, on the 64-bit hosts that run the tests.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Props(In<u64>);

#[derive(Default)]
pub struct Properties {
    /// The whole list with its terminator, or nothing for a null pointer.
    pub words: Vec<u64>,
    pub entries: Vec<(u64, Vec<u64>)>,
}

impl Props {
    fn read(self) -> Properties {
        let mut list = Properties::default();
        let next = |words: &mut Vec<u64>| self.0.get(words.len()).inspect(|&word| words.push(word));
        while let Some(key @ 1..) = next(&mut list.words) {
            // Partitions by counts or names, device lists and export types run on to a terminator of their own.
            let values = match key {
                0x1087 | 0x4051 | 0x2051 | 0x2053 | 0x203F | 0x4052 => {
                    let end = if key == 0x4052 { u64::MAX } else { 0 };
                    std::iter::from_fn(|| next(&mut list.words).filter(|&word| word != end))
                        .collect()
                }
                _ => next(&mut list.words).into_iter().collect(),
            };
            list.entries.push((key, values));
        }
        list
    }
}

impl Properties {
    pub fn values(&self, key: u64) -> Option<&[u64]> {
        self.entries.iter().find(|entry| entry.0 == key).map(|entry| &entry.1[..])
    }

    pub fn get(&self, key: u64) -> Option<u64> {
        self.values(key)?.first().copied()
    }
}

impl Param for Props {
    type Plain = Properties;

    fn plain(self) -> Properties {
        self.read()
    }

    fn show(&self) -> Arg {
        List(Some(self.read().words).filter(|words| !words.is_empty())).show()
    }

    fn check(&self, state: &mut State) {
        const CONTEXT_PLATFORM: u64 = 0x1084;
        Platform::<OR_NULL>(self.read().get(CONTEXT_PLATFORM).unwrap_or(0) as usize).check(state);
    }
}

/// `cl_image_desc`
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ImageDesc {
    pub image_type: u32,
    /// Width, height, depth and array size.
    pub counts: [usize; 4],
    pub pitches: [usize; 2],
    pub mip_levels: u32,
    pub samples: u32,
    pub mem_object: usize,
}

impl Param for In<ImageDesc> {
    type Plain = Option<ImageDesc>;

    fn plain(self) -> Self::Plain {
        self.get(0)
    }

    fn show(&self) -> Arg {
        let Some(desc) = self.get(0) else { return Arg::Null };
        let sizes = desc.counts.iter().chain(&desc.pitches).map(Param::show);
        let rest = [desc.mip_levels.show(), desc.samples.show(), Arg::pointer(desc.mem_object)];
        Arg::List([desc.image_type.show()].into_iter().chain(sizes).chain(rest).collect())
    }

    fn check(&self, state: &mut State) {
        Mem::<OR_NULL>(self.get(0).map_or(0, |desc| desc.mem_object)).check(state);
    }
}
