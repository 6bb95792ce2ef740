/// The kernels of a module, ready for safe launches.
#[derive(Debug)]
pub struct Safe {
    /// What a launcher needs.
    pub compiled: clhpp_check::Compiled,
    /// For each kernel, the accesses that it checks as it runs, such as `` `x[col[j]]` at sparse.cl:6 ``.
    pub checked_accesses: Vec<Vec<String>>,
    /// What fails to build on some drivers.
    pub warnings: Vec<crate::Diagnostic>,
}
