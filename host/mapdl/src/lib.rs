//! Finds, starts and drives MAPDL over gRPC. Every call blocks.

mod address;
mod client;
mod discovery;
mod launch;

pub use address::Address;
pub use client::Mapdl;
pub use discovery::{Instance, installations, instances};
pub use gusset_ansys::Installation;
pub use gusset_proto_mapdl as proto;
pub use launch::{Launch, Process};
