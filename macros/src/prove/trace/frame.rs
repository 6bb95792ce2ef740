//! The private memory of one work-item.
//!
//! A driver for a CPU inlines every call, and may keep each variable of each call once for every
//! work-item of a group.

use std::collections::HashMap;

use super::declarations::Declared;
use crate::prove::limits;
use crate::prove::syntax::Expression;
use crate::prove::types::Type;

/// A node of the syntax tree, with the number of the chain of calls that leads to it.
type Site = (usize, *const ());

#[derive(Default)]
pub struct Frame {
    /// The number of the present chain of calls.
    chain: usize,
    chains: HashMap<Site, usize>,
    /// The arrays and structs that are declared.
    arrays: HashMap<Site, u64>,
    /// Structs that are parameters, results or temporary values, and whatever asks for an alignment.
    values: HashMap<Site, u64>,
    /// Other scalars and vectors.
    registers: HashMap<Site, u64>,
    /// Whether those may be kept in memory: across a barrier, behind a cast, or as `volatile`.
    pub spills: bool,
}

fn bytes(declared: &Declared) -> u64 {
    declared.ty.size().max(declared.align.unwrap_or(0))
}

impl Frame {
    fn site<T>(&self, node: &T) -> Site {
        (self.chain, std::ptr::from_ref(node).cast())
    }

    /// Goes into a call, and gives what [`leave`](Self::leave) takes.
    pub fn enter(&mut self, call: &Expression) -> usize {
        let (site, next) = (self.site(call), self.chains.len() + 1);
        std::mem::replace(&mut self.chain, *self.chains.entry(site).or_insert(next))
    }

    pub fn leave(&mut self, outer: usize) {
        self.chain = outer;
    }

    pub fn add_variable<T>(&mut self, node: &T, declared: &Declared) {
        if matches!(declared.ty, Type::Array(..) | Type::Record(_)) {
            self.arrays.insert(self.site(node), bytes(declared));
        } else {
            self.add_value(node, declared);
        }
    }

    pub fn add_value<T>(&mut self, node: &T, declared: &Declared) {
        let site = self.site(node);
        let is_plain = declared.align.is_none() && !matches!(declared.ty, Type::Record(_));
        if is_plain { &mut self.registers } else { &mut self.values }.insert(site, bytes(declared));
    }

    /// Few values fit any stack in any group, so most kernels need no check of their launches.
    pub fn bytes(&self) -> u64 {
        let spilled = self.registers.values().filter(|_| self.spills);
        let values: u64 = self.values.values().chain(spilled).sum();
        self.arrays.values().sum::<u64>() + if values > limits::FREE_BYTES { values } else { 0 }
    }
}
