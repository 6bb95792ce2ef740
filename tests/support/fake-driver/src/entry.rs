//! Macros that declare entry points.
//!
//! Each block starts with the name by which its bodies see the driver's state. Parameters carry the specification's
//! names, and `name: In<T>[length]` is an array. A body runs only once its handles have been checked and the call has
//! been admitted. `VIA` gives each function several addresses: 0 is the dispatch table's, `n + 1` that of platform `n`.

macro_rules! entry {
    ($d:ident, $name:ident($($param:ident: $type:ty $([$len:expr])?),*) $($errcode:ident)? -> $returns:ty,
     $pick:expr, $body:expr) => {
        pub extern "system" fn $name<const VIA: usize>($($param: $type,)* $($errcode: Out<i32>)?) -> $returns {
            #[allow(unused_variables, reason = "some parameters are only recorded")]
            fn run(via: usize, $($param: $type),*) -> (usize, i32) {
                $crate::call::run(stringify!($name), via, &mut |$d| {
                    $(let $param = $param$(.list($len as usize))?.take($d, stringify!($param));)*
                    $d.admit()?;
                    $body
                })
            }
            let result = run(VIA, $($param),*);
            $($errcode.set(result.1);)?
            let pick: fn((usize, i32)) -> $returns = $pick;
            pick(result)
        }
    };
}

/// Functions that return a status. A body gives an `Outcome`.
macro_rules! calls {
    ($d:ident; $(fn $name:ident($($params:tt)*) $body:block)*) => {$(
        entry!($d, $name($($params)*) -> i32, |result| result.1, {
            let outcome: Outcome = $body;
            outcome.map(|()| 0)
        });
    )*};
}

/// Functions that return a handle or pointer, and end in `errcode_ret`. A body gives an `Outcome<usize>`.
macro_rules! creators {
    ($d:ident; $(fn $name:ident($($params:tt)*) $body:block)*) => {$(
        entry!($d, $name($($params)*) errcode_ret -> usize, |result| result.0, $body);
    )*};
}

/// Functions that end in the three parameters of a query. A body gives an `Answer`.
macro_rules! getters {
    ($d:ident; $(fn $name:ident($($params:tt)*) $body:block)*) => {
        calls! { $d; $(
            fn $name($($params)*, param_value_size: usize, param_value: Out<u8>, param_value_size_ret: Out<usize>) {
                let answer = $body;
                $d.deliver(answer, param_value_size, param_value, param_value_size_ret)
            }
        )*}
    };
}

/// Functions that start with a queue and end in a wait list and an event. `as` gives the command type, and a body gives
/// the `Work`. The queue is `d.current.handles[0]`.
macro_rules! commands {
    ($d:ident; $(fn $name:ident($($($param:ident: $type:ty $([$len:expr])?),+)?) as $command_type:tt $body:block)*) => {
        calls! { $d; $(
            fn $name(
                command_queue: Queue, $($($param: $type $([$len])?,)+)?
                num_events_in_wait_list: u32, event_wait_list: In<Event>[num_events_in_wait_list], event: Out<usize>
            ) {
                let work = $body;
                $d.enqueue(command_queue, $command_type, (num_events_in_wait_list, &event_wait_list), event, work)
            }
        )*}
    };
}

/// The retain and release functions of a kind of object.
macro_rules! counted {
    ($retain:ident, $release:ident, $param:ident: $type:ty) => {
        calls! { d;
            fn $retain($param: $type) { d.retain($param) }
            fn $release($param: $type) { d.release($param) }
        }
    };
}

/// What the files of entry points use.
pub mod prelude {
    pub use crate::ledger::Kind;
    pub use crate::param::*;
    pub use crate::raw::{Address, In, Out, Text};
    pub use crate::state::State;
    pub use crate::status::*;
    pub use crate::value::Value;
    pub use crate::work::Work;
}
