//! Shared by the bridge's pallets: the traits that send and deliver a message, and its leaf.

#![cfg_attr(not(feature = "std"), no_std)]

use sp_runtime::{DispatchResult, Weight};

/// A sender of messages to Ethereum.
pub trait Sender {
    /// Queues `payload`, or returns the reason that it cannot be queued.
    fn send(payload: &[u8]) -> DispatchResult;
}

/// A handler of verified messages from Ethereum.
pub trait Receiver {
    /// Handles `payload`.
    fn deliver(payload: &[u8]) -> DispatchResult;

    /// The maximum weight of one delivery.
    fn weight() -> Weight;
}

/// A message as a leaf of a Merkle tree: its big-endian nonce, then the Keccak hash of its payload.
///
/// An inner node is the hash of 64 bytes, so none can pass for a leaf.
pub fn leaf(nonce: u64, payload: &[u8]) -> [u8; 40] {
    let mut leaf = [0; 40];
    leaf[..8].copy_from_slice(&nonce.to_be_bytes());
    leaf[8..].copy_from_slice(&sp_io::hashing::keccak_256(payload));
    leaf
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_leaf_is_the_nonce_then_the_hash() {
        let leaf = super::leaf(0x0102, b"");
        assert_eq!(leaf[..8], [0, 0, 0, 0, 0, 0, 1, 2]);
        // Ethereum's well-known hash of no bytes starts and ends so.
        assert_eq!(leaf[8..12], [0xc5, 0xd2, 0x46, 0x01]);
        assert_eq!(leaf[38..], [0xa4, 0x70]);
    }
}
