//! The payload that moves tokens, in either direction.

use alloc::vec::Vec;
use sp_core::H160;

/// Solidity's `abi.encode(address, bytes32, uint128)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// The token's contract.
    pub token: H160,
    /// An account of the chain that the tokens go to.
    pub recipient: [u8; 32],
    /// How many.
    pub amount: u128,
}

impl Message {
    /// Its 96 bytes.
    pub fn to_abi(&self) -> Vec<u8> {
        [word(self.token.as_bytes()), self.recipient, word(&self.amount.to_be_bytes())].concat()
    }

    /// `None` unless `bytes` are exactly what [`Self::to_abi`] gives for some message.
    pub fn from_abi(bytes: &[u8]) -> Option<Self> {
        let ([token, recipient, amount], []) = bytes.as_chunks::<32>() else { return None };
        Some(Self {
            token: H160(unpadded(token)?),
            recipient: *recipient,
            amount: u128::from_be_bytes(unpadded(amount)?),
        })
    }
}

/// At most 32 bytes as an ABI word: padded with zeros on the left.
pub fn word(bytes: &[u8]) -> [u8; 32] {
    let mut word = [0; 32];
    word[32 - bytes.len()..].copy_from_slice(bytes);
    word
}

fn unpadded<const N: usize>(word: &[u8; 32]) -> Option<[u8; N]> {
    let (padding, value) = word.split_last_chunk::<N>()?;
    padding.iter().all(|&byte| byte == 0).then_some(*value)
}
