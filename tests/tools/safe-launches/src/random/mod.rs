//! Random kernels, and launches of them, that lean towards the edges of what is safe.
//!
//! Every kernel has the same parameters. All buffers but `out` should have `n` elements, so an access
//! whose guard is lost lands in a margin. Unless the kernel is [racy](Class::Racy), its result does not
//! depend on the order of its work-items:
//!
//! | Memory | Use |
//! |---|---|
//! | `out`, `own` | Each work-item uses only the element `i` |
//! | `marks` | Every store sets all bits, an atomic sets some, and nothing loads |
//! | `sums` | Only atomic additions, whose results are dropped |
//! | `data`, `reals` | Only loads |
//! | `tile`, `spare` | Each work-item stores to its own element, between two barriers |

mod accesses;
mod branching;
mod control;
mod expressions;
mod kernel;
mod launches;
mod patterns;
mod statements;
mod structs;
mod writer;

use harness::Random;
use launches::Group;

/// This many kernels with consecutive seeds have no name in common, and so fit in one program.
pub const KERNELS_IN_A_PROGRAM: u64 = 16;

/// From this seed on, a kernel is well defined and has little but nested branches.
pub const FIRST_BRANCHING_SEED: u64 = 1_000_000;

/// What a kernel may do that OpenCL C leaves undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Only bad indices, and signed overflow, which wraps if nothing is optimised.
    Defined,
    /// Anything to which a safe launch gives one meaning.
    Undefined,
    /// Also races, and reads of local memory that was never written.
    Racy,
}

/// A kernel with its launches. It ends soon, unless it faults.
pub struct Case {
    /// The kernel's name.
    pub name: String,
    /// What it may do.
    pub class: Class,
    /// The kernel, after its helpers.
    pub text: String,
    /// Each is a [launch](crate::launch).
    pub launches: Vec<String>,
}

impl Case {
    /// The case that `seed` stands for, on every machine.
    pub fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        if seed >= FIRST_BRANCHING_SEED {
            // A narrower group might not be vectorised.
            let launches = launches::launches(Group { width: 16, height: 1 }, &mut random);
            let name: String = format!("k{seed}");
            let text: String = branching::kernel(&name, random);
            return Self { name, class: Class::Defined, text, launches };
        }
        let class = *random.pick(&[
            Class::Defined,
            Class::Defined,
            Class::Undefined,
            Class::Undefined,
            Class::Racy,
        ]);
        let group = Group::new(&mut random);
        let launches = launches::launches(group, &mut random);
        let (name, text) = writer::Writer::new(seed, class, group, random).kernel();
        Self { name, class, text, launches }
    }
}
