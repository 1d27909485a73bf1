//! Sizes of the nodes of a base-16 Patricia trie, as the proof recorder counts them.
//!
//! The recorder sums whole nodes. A compact proof is smaller, since it omits the hash of every node
//! that it holds, so the same sizes bound both.

use crate::StateVersion;

const RADIX: u64 = 16;
pub const HASH_LEN: u64 = 32;
/// A hash with its length.
const CHILD_REFERENCE_SIZE: u64 = HASH_LEN + 1;
/// A branch's length in the proof (2), its header (1) and its bitmap (2).
const BRANCH_OVERHEAD: u64 = 5;
/// A branch with all of its children.
pub const FULL_BRANCH_SIZE: u64 = BRANCH_OVERHEAD + RADIX * CHILD_REFERENCE_SIZE;
/// A branch below another, without its children.
const INNER_BRANCH_SIZE: u64 = CHILD_REFERENCE_SIZE + BRANCH_OVERHEAD;
/// The maximum that one more entry adds to the branches: its hash, and a new branch for it.
pub const SPLIT_SIZE: u64 = CHILD_REFERENCE_SIZE + INNER_BRANCH_SIZE;
/// A leaf's length in the proof (2), its header (3) and the value's length (4), and in a compact
/// proof the mark of a detached value (2) and the number of nodes (4).
const LEAF_OVERHEAD: u64 = 15;
/// Each half of a FRAME storage prefix: the hash of the pallet's name, then of the item's.
pub const NAME_HASH_LEN: usize = 16;
/// Pallets under each slot of the last level above them: 64 pallets with two additional layers.
const PALLETS_PER_SLOT: u64 = 4;
/// Pallets do not spread evenly: the fullest of 16 slots holds about twice the mean.
const PALLET_IMBALANCE_MARGIN: u64 = 4;
/// The deepest level whose width fits 64 bits; no map of 2^32 entries reaches it.
const MAX_DEPTH: u32 = 15;

/// A leaf with `content` bytes of key and value.
pub fn compute_leaf_size(content: u64) -> u64 {
    LEAF_OVERHEAD + content
}

/// A leaf with `content` bytes of key and value, when the value is read. In state version 1 a long
/// value is a node of its own, and the leaf holds its hash.
pub fn compute_read_leaf_size(content: u64, version: StateVersion) -> u64 {
    let is_hashed = version == StateVersion::V1 && content > HASH_LEN;
    compute_leaf_size(content) + if is_hashed { HASH_LEN } else { 0 }
}

/// A leaf whose value is not read, in state version 1: it holds the value's hash, or a value no
/// longer than a hash.
pub fn compute_hashed_leaf_size(key: u64) -> u64 {
    compute_leaf_size(key + HASH_LEN)
}

/// The size of the branches on the paths to `keys` keys, `present` of which exist, among `entries`
/// hashed keys.
///
/// The keys are assumed to share as few nodes as possible. Down to some depth every branch is
/// assumed full. Below it every other entry costs its hash, and a branch if it shares one more
/// nibble with a key. That is an upper bound for any depth, so the minimum over depths is one too.
pub fn compute_paths_size(entries: u64, keys: u64, present: u64) -> u64 {
    if keys == 0 {
        return 0;
    }
    let others = entries.saturating_sub(present.max(1));
    let count_siblings = |depth| {
        let fraction = count_nodes_at_depth(depth, keys) as f64 / RADIX.pow(depth) as f64;
        compute_poisson_upper_bound(others as f64 * fraction).min(others)
    };
    let split_at = |depth| {
        let siblings = count_siblings(depth);
        let branches = siblings.min(count_nodes_at_depth(depth, keys) + count_siblings(depth + 1));
        compute_full_levels_size(depth, keys)
            + CHILD_REFERENCE_SIZE * siblings
            + INNER_BRANCH_SIZE * branches
    };
    (0..MAX_DEPTH).map(split_at).min().unwrap_or_default()
}

/// The nodes above storage items, given how many are touched in each pallet and how many keys
/// outside any pallet.
pub fn compute_top_size(layers: u8, items_by_pallet: &[u64], well_known: u64) -> u64 {
    let pallets = items_by_pallet.len() as u64 + well_known;
    let names = (pallets + items_by_pallet.iter().sum::<u64>() + well_known) * NAME_HASH_LEN as u64;
    if layers == 0 || pallets == 0 {
        return names;
    }
    let depth = u32::from(layers) - 1;
    let slots = count_nodes_at_depth(depth, pallets);
    let siblings = PALLETS_PER_SLOT * slots + PALLET_IMBALANCE_MARGIN;
    let last_level =
        BRANCH_OVERHEAD * slots + CHILD_REFERENCE_SIZE * siblings + SPLIT_SIZE * pallets;
    let within_pallets: u64 = items_by_pallet
        .iter()
        .map(|&items| compute_full_levels_size(1, items) + SPLIT_SIZE * items)
        .sum();
    names + compute_full_levels_size(depth, pallets) + last_level + within_pallets
}

fn count_nodes_at_depth(depth: u32, keys: u64) -> u64 {
    RADIX.saturating_pow(depth).min(keys)
}

fn compute_full_levels_size(depth: u32, keys: u64) -> u64 {
    (0..depth).map(|d| count_nodes_at_depth(d, keys) * FULL_BRANCH_SIZE).sum()
}

/// A count that a Poisson variable with this `mean` exceeds with probability below 1e-6: five
/// standard deviations, plus (5² − 1) / 6 for the skew (Cornish–Fisher). `sqrt` is exactly rounded,
/// so the result is the same on every platform.
fn compute_poisson_upper_bound(mean: f64) -> u64 {
    (mean + 5.0 * mean.sqrt() + 4.0).ceil() as u64
}
