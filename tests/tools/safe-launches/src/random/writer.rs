//! What is known while one random kernel is written.

use harness::Random;

use super::Class;
use super::launches::Group;

/// Each kernel has only some of these. Many kernels so stay simple enough to be proved, and run with no
/// checks.
#[derive(Clone, Copy, PartialEq)]
pub enum Feature {
    Loads,
    Unguarded,
    Division,
    Floats,
    Vectors,
    Unset,
    Arrays,
    Pointers,
    Casts,
    Helpers,
    Barriers,
    Divergence,
    OpenLoops,
    Structs,
}

/// The names that an expression can use.
#[derive(Clone, Default)]
pub struct Scope {
    /// Integers that may be assigned to. The newest come last.
    pub variables: Vec<String>,
    /// Integers that are the same in a whole group, and are never assigned to.
    pub uniforms: Vec<String>,
    /// Of type `int4`.
    pub vectors: Vec<String>,
    /// They point into `data`.
    pub pointers: Vec<String>,
}

/// Where in the control flow the next statement stands.
#[derive(Clone, Copy, Default)]
pub struct Position {
    /// Whether only some work-items of a group may be here.
    pub is_divergent: bool,
    /// Whether `break` and `continue` have a loop.
    pub is_in_loop: bool,
    /// Whether a loop around it may have barriers, so that all work-items must jump together.
    pub is_in_group_loop: bool,
}

pub struct Writer {
    pub seed: u64,
    pub class: Class,
    pub group: Group,
    pub random: Random,
    pub features: Vec<Feature>,
    pub scope: Scope,
    pub position: Position,
    /// Whether some work-items of a group may have returned.
    pub has_parted: bool,
    names: usize,
}

impl Writer {
    pub fn new(seed: u64, class: Class, group: Group, mut random: Random) -> Self {
        use Feature::*;
        let mut features: Vec<Feature> = vec![
            Loads, Unguarded, Division, Floats, Vectors, Arrays, Pointers, Casts, Helpers,
            Barriers, OpenLoops, Structs,
        ];
        if class != Class::Defined {
            features.extend([Unset, Divergence]);
        }
        let quarters: usize = random.range(1..4);
        features.retain(|_| random.range(0..4) < quarters);
        let (scope, position) = Default::default();
        Self { seed, class, group, random, features, scope, position, has_parted: false, names: 0 }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    pub fn is_defined(&self) -> bool {
        self.class == Class::Defined
    }

    pub fn pick(&mut self, items: &[&'static str]) -> &'static str {
        self.random.pick::<&str>(items)
    }

    /// A name that the kernel does not have yet.
    pub fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// The newest are the likeliest, so that statements build on each other.
    pub fn variable(&mut self) -> String {
        let count = self.scope.variables.len();
        let index = self.random.range(0..count).max(self.random.range(0..count));
        self.scope.variables[index].clone()
    }
}
