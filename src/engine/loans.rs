//! Hears when the driver destroys a buffer that a pool lent.
//!
//! `Memory::on_destroy` would wake the callback thread for each buffer, which costs about as much as
//! a launch, and a user's slow callback would starve the pool. This runs on the driver's thread.

use crate::error::Result;
use crate::handle::objects::Memory;
use crate::loader::api;
use crate::loader::call::{Raw, call};
use crate::loader::callback::lock;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::Sender;

/// The number of one loan. The driver gets this and no pointer, so a stray callback is harmless.
pub(super) type Loan = usize;

/// Never held across a call of the driver.
static OPEN: Mutex<BTreeMap<Loan, Sender<Loan>>> = Mutex::new(BTreeMap::new());

/// Opens a loan, whose number goes to `lender` once the driver destroys `memory`.
pub(super) fn open(memory: &Memory, lender: &Sender<Loan>) -> Result<Loan> {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    let register = api::clSetMemObjectDestructorCallback().on(memory)?;
    let loan = NEXT.fetch_add(1, Relaxed);
    // SAFETY: the object is alive, and the callback only looks its number up.
    unsafe { call!(register, memory.as_raw(), close, std::ptr::without_provenance_mut(loan)) }?;
    // The borrow of `memory` keeps the callback from coming before this.
    lock(&OPEN).insert(loan, lender.clone());
    Ok(loan)
}

extern "system" fn close(_memory: Raw, loan: Raw) {
    let lender = lock(&OPEN).remove(&loan.addr());
    // A pool that is gone needs no word.
    let _ = lender.map(|lender| lender.send(loan.addr()));
}
