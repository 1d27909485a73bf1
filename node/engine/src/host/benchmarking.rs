//! The benchmarking interface, with a monotonic clock and the whitelist of any SDK release.

use crate::context::Context;
use codec::{DecodeAll, Encode};
use sp_core::storage::TrackedStorageKey;
use sp_externalities::Externalities;
use sp_runtime_interface::{
    pass_by::{AllocateAndReturnFatPointer, AllocateAndReturnPointer, PassFatPointerAndRead},
    runtime_interface,
};
use std::{
    sync::{Arc, LazyLock, atomic::Ordering::Relaxed},
    time::Instant,
};

/// `TrackedStorageKey` before it gained a child trie: key, reads, writes and whitelisted.
type MainTrieKey = (Vec<u8>, u32, u32, bool);

static START: LazyLock<Instant> = LazyLock::new(Instant::now);

fn get_context(externalities: &mut dyn Externalities) -> Arc<Context> {
    Context::from_externalities(externalities).expect("this call has no `ContextExt`")
}

/// The two encodings cannot be confused: where the newer has an option's tag, 0 or 1, the older
/// has either its end or the length of the next key, which is encoded as at least 4.
fn decode_whitelist(context: &Context, encoded: &[u8]) -> Vec<TrackedStorageKey> {
    Vec::decode_all(&mut &*encoded).unwrap_or_else(|_| {
        context.has_main_trie_whitelist.store(true, Relaxed);
        let keys = Vec::<MainTrieKey>::decode_all(&mut &*encoded);
        let keys = keys.expect("the whitelist has an unknown encoding");
        keys.into_iter().map(|(key, ..)| TrackedStorageKey::new(key)).collect()
    })
}

fn encode_whitelist(context: &Context, keys: Vec<TrackedStorageKey>) -> Vec<u8> {
    if !context.has_main_trie_whitelist.load(Relaxed) {
        return keys.encode();
    }
    let keys = keys.into_iter().map(|key| (key.key, key.reads, key.writes, key.whitelisted));
    keys.collect::<Vec<MainTrieKey>>().encode()
}

#[runtime_interface]
pub trait Benchmarking {
    fn current_time() -> AllocateAndReturnPointer<[u8; 16], 16> {
        // The context lookup stays outside the interval between two reads: the first read of a
        // phase returns the time after the lookup, and the second the time before it.
        let entry_time = START.elapsed();
        let is_first = Context::get_current().is_some_and(|it| it.phase.record_clock_read());
        if is_first { START.elapsed() } else { entry_time }.as_nanos().to_le_bytes()
    }

    fn wipe_db(&mut self) {
        let context = get_context(*self);
        // Every repeat generates the same keys.
        context.unseeded_key_count.store(0, Relaxed);
        context.phase.run_without_root(|| self.wipe());
    }

    fn commit_db(&mut self) {
        get_context(*self).phase.run_without_root(|| self.commit());
    }

    fn get_whitelist(&mut self) -> AllocateAndReturnFatPointer<Vec<u8>> {
        encode_whitelist(&get_context(*self), Externalities::get_whitelist(*self))
    }

    fn set_whitelist(&mut self, keys: PassFatPointerAndRead<&[u8]>) {
        let keys = decode_whitelist(&get_context(*self), keys);
        self.set_whitelist(keys);
    }

    fn add_to_whitelist(&mut self, key: PassFatPointerAndRead<&[u8]>) {
        let single_entry_list = [&codec::Compact(1u32).encode()[..], key].concat();
        let mut whitelist = self.get_whitelist();
        for added in decode_whitelist(&get_context(*self), &single_entry_list) {
            let is_added = |known: &TrackedStorageKey| {
                known.key == added.key && known.child_trie_key == added.child_trie_key
            };
            if !whitelist.iter().any(is_added) {
                whitelist.push(added);
            }
        }
        self.set_whitelist(whitelist);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{context::ContextExt, state::State};
    use sp_core::storage::StateVersion;
    use sp_externalities::Extensions;
    use sp_state_machine::{Ext, OverlayedChanges};
    use weighbridge_state::Snapshot;

    #[test]
    fn the_call_order_of_frame_support_51_computes_no_unused_root() {
        let context = Arc::<Context>::default();
        let state = State::new(&context, &Snapshot::default(), true, Some(1));
        let mut extensions = Extensions::new();
        extensions.register(ContextExt(context));
        let mut overlay = OverlayedChanges::default();
        let mut externalities = Ext::new(&mut overlay, &state, Some(&mut extensions));
        let write_and_compute_root = |value: u8| {
            sp_io::storage::set(b"key", &[value]);
            sp_io::storage::root(StateVersion::V1)
        };
        sp_externalities::set_and_run_with_externalities(&mut externalities, || {
            use frame_benchmarking::benchmarking as sdk;
            benchmarking::commit_db();
            sdk::reset_read_write_count();
            sdk::proof_size();
            benchmarking::current_time();
            assert_ne!(write_and_compute_root(1), [0; 32], "in the timed part");
            benchmarking::current_time();
            sdk::proof_size();
            assert_ne!(write_and_compute_root(2), [0; 32], "in verification");
            benchmarking::current_time();
            assert_eq!(write_and_compute_root(3), [0; 32], "before `commit_db`");
            benchmarking::current_time();
            benchmarking::commit_db();
            sdk::read_write_count();
        });
        drop(externalities);
        assert_eq!(state.into_repeats()[0].counts.as_ref().unwrap().writes, 1);
    }

    #[test]
    fn a_whitelist_is_returned_in_the_encoding_that_the_runtime_uses() {
        let context = Context::default();
        let reencode =
            |encoded: &[u8]| encode_whitelist(&context, decode_whitelist(&context, encoded));
        let mut in_child = TrackedStorageKey::new(vec![2; 32]);
        in_child.child_trie_key = Some(b"child".to_vec());
        let newer = vec![TrackedStorageKey::new(vec![1]), in_child].encode();
        assert_eq!(reencode(&newer), newer);

        for count in 1..4 {
            let older: Vec<MainTrieKey> = vec![(vec![7; 32], 0, 0, false); count];
            assert_eq!(reencode(&older.encode()), older.encode());
        }
    }
}
