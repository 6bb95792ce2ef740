//! The core API on a real driver: whichever `OCL_ICD_VENDORS` selects.

mod buffers;
mod contexts;
mod defaults;
mod device_queries;
mod devices;
mod events;
mod functors;
mod images;
mod kernels;
mod misuse;
mod object_queries;
mod orphans;
mod programs;
mod queues;
mod rig;
mod spirv;
mod svm;
mod transfers;
mod vectors;
