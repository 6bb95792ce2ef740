//! What went wrong, and where.

use super::limits;
use super::token::Place;

pub type Result<T> = std::result::Result<T, Fault>;

#[derive(Clone, Debug)]
pub struct Fault {
    pub place: Place,
    pub cause: Cause,
}

#[derive(Clone, Debug)]
pub enum Cause {
    /// Something depends on the condition at this place, which only the driver can decide.
    Undecided(Place),
    /// The source does not declare the type of this name.
    Undeclared(String),
    Other(String),
}

impl Fault {
    pub fn new(place: Place, message: impl Into<String>) -> Self {
        Self { place, cause: Cause::Other(message.into()) }
    }
}

/// Refuses `things` once they are `depth` levels deep.
pub fn check_nesting(depth: usize, things: &str, place: Place) -> Result<()> {
    if depth < limits::NESTING {
        return Ok(());
    }
    Err(Fault::new(place, format!("{things} nest more than {} deep", limits::NESTING)))
}

/// Refuses what is at `place` if it rests on a condition that only the driver can decide.
pub fn check_decided(doubt: Option<Place>, place: Place) -> Result<()> {
    doubt.map_or(Ok(()), |condition| Err(Fault { place, cause: Cause::Undecided(condition) }))
}
