//! Names that mean something else in Rust, or in the generated code.

use clhpp::{Buffer, EnqueueArgs, Result};

use crate::rig::Rig;

/// Neither of these may reach the generated code.
#[allow(non_upper_case_globals, dead_code)]
const out: u8 = 0;
#[allow(dead_code)]
struct Ok;

macro_rules! forwarded {
    ($(#[$attribute:meta])* $visibility:vis $name:ident, $source:literal, $value:expr) => {
        clhpp::kernels! { $(#[$attribute])* $visibility mod $name = inline $source { define ONE = $value; } }
    };
}

forwarded! {
    /// Made through another macro.
    pub clashing,
    r#"
    /// A comment is text: [link], <tag>, */ and
    /// ```
    /// no doctest
    kernel void build(global int *out, int type, int self, int self_, int range, int None, int Q, int _) {
        out[0] = type * 1000000 + self * 100000 + self_ * 10000 + range * 1000 + None * 100 + Q * 10 + _;
    }
    kernel void build_(global int *out) { out[1] = ONE; }
    kernel void move(global int *SOURCE, int größe, int a$b) { SOURCE[2] = größe + a$b; }
    kernel void into(global int *fn) { fn[3] = 4; }
    kernel void Self(global int *crate) { crate[4] = 5; }
    "#,
    1
}

#[test]
fn clashing_names_keep_their_kernels_and_their_order() -> Result<()> {
    let Rig { context, queue, .. } = Rig::new()?;
    let (kernels, x) = (clashing::Kernels::build(&context)?, Buffer::zeroed(&context, 5)?);
    let one = || EnqueueArgs::new(&queue, 1);
    // SAFETY: each kernel writes one of five elements.
    unsafe {
        kernels.build__(one(), &x, 1, 2, 3, 4, 5, 6, 7)?;
        kernels.build_(one(), &x)?;
        kernels.r#move(one(), &x, 1, 2)?;
        kernels.into_(one(), &x)?;
        kernels.Self_(one(), &x)?;
    }
    assert_eq!(x.read_to_vec(&queue)?, [1_234_567, 1, 3, 4, 5]);
    Result::Ok(())
}
