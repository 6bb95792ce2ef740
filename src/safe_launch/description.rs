//! What the macro says about a kernel of a `safe mod`.

/// What the macro worked out for one kernel.
#[derive(Debug)]
pub struct Check {
    /// The kernel's name.
    pub kernel: &'static str,
    /// Whether a build may lack it.
    pub is_optional: bool,
    /// Ten bytes each: an operator, its result's register and three operands, as little-endian `u16`s.
    pub operations: &'static [u8],
    /// How many operations at the start read the launch. They fill the registers from 1 on.
    pub inputs: usize,
    /// The numbers that operations name by their index.
    pub constants: &'static [i128],
    /// What the kernel could do if a requirement is not met. Each NUL stands for a number.
    pub messages: &'static [&'static str],
    /// One for each parameter.
    pub uses: &'static [Use],
    /// From `reqd_work_group_size`.
    pub required_size: Option<[usize; 3]>,
    /// Of the kernel's own `local` variables.
    pub local_bytes: u64,
    /// Of one work-item's private memory.
    pub private_bytes: u64,
}

/// What a kernel does with the memory that one parameter points to.
#[derive(Debug)]
pub struct Use {
    /// The parameter's name.
    pub name: &'static str,
    /// Whether any launch may read it.
    pub reads: bool,
    /// Whether any launch may write it.
    pub writes: bool,
    /// Whether it is in the `constant` address space.
    pub is_constant: bool,
    /// The greatest alignment of any access.
    pub align: usize,
}
