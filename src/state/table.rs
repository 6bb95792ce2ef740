//! One record for each object that the crate keeps state for, found by the object's address.
//!
//! Finding a record takes no lock and writes nothing, and each record's counts have a cache line of
//! their own. That is possible because records are never freed, only used again. A bucket is locked
//! only while an owner that is no clone comes, or the last one goes.

use crate::loader::{Raw, lock};
use std::any::{Any, TypeId};
use std::ptr;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize};

/// What an object keeps alive until its last owner has released it.
pub type Parents = Option<Box<dyn Any + Send>>;

/// The state of one object. It is that object's for as long as the caller is one of its owners.
#[derive(Debug, Default)]
#[repr(align(64))]
pub(crate) struct Record {
    owners: AtomicUsize,
    parents: Mutex<Parents>,
    /// The `PlatformState` of the object's platform, or null. See `platform::of`.
    pub(super) platform: AtomicPtr<()>,
    /// Keeps other uses of a program out of its build.
    pub build_lock: Mutex<()>,
    /// How many kernels a program has.
    pub kernels: AtomicUsize,
    /// Of a queue: the address of its context, once a safe launch has asked.
    pub context: AtomicUsize,
    /// Of a kernel: a bit for each argument that is known to be set.
    pub set_arguments: AtomicU64,
    /// What workarounds remember, one value of each type. It is dropped before the last owner releases.
    kept: Mutex<Vec<Kept>>,
    /// Whether a buffer has had a sub-buffer or an image.
    pub has_views: AtomicBool,
}

impl Record {
    /// Runs `work` on what was registered as the parents, if that is a `T`. It must be short.
    #[inline]
    pub fn with_attached<T: 'static, R>(&self, work: impl FnOnce(&mut T) -> R) -> Option<R> {
        lock(&self.parents).as_mut()?.downcast_mut().map(work)
    }

    /// Runs `work` on the `T` that is kept for the object, which starts as the default. It must be short.
    pub fn with_kept<T: Default + Send + 'static, R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        // Not generic, so that it is compiled once.
        fn find_or_add(kept: &mut Vec<Kept>, id: TypeId, new: fn() -> Kept) -> &mut dyn Any {
            let at = kept.iter().position(|it| (**it).type_id() == id).unwrap_or(kept.len());
            if at == kept.len() {
                kept.push(new());
            }
            &mut *kept[at]
        }
        let mut kept = lock(&self.kept);
        let value = find_or_add(&mut kept, TypeId::of::<T>(), || Box::new(T::default()));
        work(value.downcast_mut().expect("it has this type"))
    }
}

type Kept = Box<dyn Any + Send>;

#[derive(Default)]
struct Node {
    /// The object's address, or zero while the node is free.
    key: AtomicUsize,
    next: Option<&'static Node>,
    record: Record,
}

struct Bucket {
    first: AtomicPtr<Node>,
    changing: Mutex<()>,
}

const BITS: u32 = 14;
static BUCKETS: [Bucket; 1 << BITS] =
    [const { Bucket { first: AtomicPtr::new(ptr::null_mut()), changing: Mutex::new(()) } };
        1 << BITS];

impl Bucket {
    #[inline(always)]
    fn of(object: Raw) -> &'static Self {
        // Multiplying by 2^64 over the golden ratio spreads aligned addresses over the top bits.
        &BUCKETS
            [((object.addr() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - BITS)) as usize]
    }

    #[inline(always)]
    fn first(&self) -> Option<&'static Node> {
        // SAFETY: the pointer is null, or that of a node which was leaked before it was stored.
        unsafe { self.first.load(Acquire).as_ref() }
    }

    #[inline(always)]
    fn find(&self, key: usize) -> Option<&'static Node> {
        let mut node = self.first()?;
        while node.key.load(Acquire) != key {
            node = node.next?;
        }
        Some(node)
    }

    /// The bucket must be locked.
    fn free_node(&self) -> &'static Node {
        self.find(0).unwrap_or_else(|| {
            let node: &Node = Box::leak(Box::new(Node { next: self.first(), ..Node::default() }));
            self.first.store(ptr::from_ref(node).cast_mut(), Release);
            node
        })
    }
}

/// The record of `object`, if it has one.
#[inline]
pub(crate) fn find(object: Raw) -> Option<&'static Record> {
    Bucket::of(object).find(object.addr()).map(|node| &node.record)
}

/// The parents of `object`, if they are a `T`.
///
/// # Safety
/// The caller must be an owner of `object` for `'a`.
pub(crate) unsafe fn parents<'a, T: Any + Sync>(object: Raw) -> Option<&'a T> {
    let parents = ptr::from_ref(lock(&find(object)?.parents).as_ref()?.downcast_ref::<T>()?);
    // SAFETY: they are boxed, and are neither changed nor dropped before the last owner goes.
    Some(unsafe { &*parents })
}

/// Counts an owner of `object`. For the first, `describe` gives the platform and the parents; it may
/// call the driver and register other objects.
pub(crate) fn register(
    object: Raw,
    describe: &dyn Fn() -> (*const (), Parents),
) -> &'static Record {
    let (bucket, mut description) = (Bucket::of(object), None);
    loop {
        let changing = lock(&bucket.changing);
        if let Some(node) = bucket.find(object.addr()) {
            node.record.owners.fetch_add(1, Relaxed);
            return &node.record;
        }
        if let Some((platform, parents)) = description.take() {
            let Node { key, record, .. } = bucket.free_node();
            record.owners.store(1, Relaxed);
            record.context.store(0, Relaxed);
            record.set_arguments.store(0, Relaxed);
            record.has_views.store(false, Relaxed);
            record.platform.store(<*const ()>::cast_mut(platform), Release);
            *lock(&record.parents) = parents;
            key.store(object.addr(), Release);
            return record;
        }
        drop(changing);
        description = Some(describe());
    }
}

/// Counts another owner of `object`, of which the caller is one.
#[inline]
pub(crate) fn add_owner(object: Raw) {
    if let Some(record) = find(object) {
        record.owners.fetch_add(1, Relaxed);
    }
}

/// Removes one owner. The last owner gets the parents, to drop after it has released the object.
#[inline]
pub(crate) fn unregister(object: Raw) -> Parents {
    #[cold]
    #[inline(never)]
    fn perhaps_last(bucket: &Bucket, node: &Node) -> Parents {
        // Declared first, so that it is dropped after the bucket is unlocked.
        let _kept;
        let _changing = lock(&bucket.changing);
        if node.record.owners.fetch_sub(1, AcqRel) > 1 {
            return None;
        }
        node.key.store(0, Release);
        _kept = std::mem::take(&mut *lock(&node.record.kept));
        lock(&node.record.parents).take()
    }
    let bucket = Bucket::of(object);
    let node = bucket.find(object.addr())?;
    match node.record.owners.fetch_update(Release, Relaxed, |n| (n > 1).then(|| n - 1)) {
        Ok(_) => None,
        Err(_) => perhaps_last(bucket, node),
    }
}

/// Runs `work` if `object` has an owner, and keeps the last owner from going meanwhile. `work` must be
/// short, and must not register anything.
pub(crate) fn if_owned<T>(object: Raw, work: impl FnOnce(&Record) -> T) -> Option<T> {
    let _changing = lock(&Bucket::of(object).changing);
    find(object).map(work)
}
