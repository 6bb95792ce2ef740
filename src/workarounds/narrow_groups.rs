//! Work-groups whose first axis has one work-item, for [`Fault::FirstItemRunsTwice`](super::Fault).
//!
//! Where the code between two barriers has several exits, PoCL runs the first work-item apart from the rest.
//! Only its loop over the first axis then skips that one, and a group that is one wide has no such loop. So a
//! safe launch swaps the first axis with a longer one, and the printed text swaps them back.

use crate::command::Grid;
use crate::values::NDRange;

/// Swaps the first axis of `grid` with the one that it returns, which is 0 if the groups need no swap.
pub(crate) fn widen(grid: &mut Grid) -> usize {
    let Grid { global, local: Some(local), offset } = grid else { return 0 };
    let axis: usize = local.iter().position(|&size| size > 1).unwrap_or(0);
    let swap = |range: &mut NDRange| {
        let mut sizes: [usize; 3] = range.sizes();
        sizes.swap(0, axis);
        *range = range.with_sizes(sizes);
    };
    [global, local].into_iter().chain(offset).for_each(swap);
    axis
}
