//! The storage host functions that sp-io 51 adds, built from the externalities of sp-io 49.
//!
//! `runtime_interface` requires every earlier version of a function, so those are declared too.

use sp_core::storage::{ChildInfo, StateVersion};
use sp_externalities::{Externalities, ExternalitiesExt};
use sp_runtime_interface::{
    pass_by::{AllocateAndReturnFatPointer, PassAs, PassFatPointerAndRead},
    runtime_interface,
};

sp_externalities::decl_extension! {
    /// The state version of the runtime that is being called.
    pub struct StateVersionExt(StateVersion);
}

/// Runs `action`, then reverts its writes and invalidates the overlay's cached storage root.
fn run_and_roll_back<T>(
    externalities: &mut dyn Externalities,
    action: impl FnOnce(&mut dyn Externalities) -> T,
) -> T {
    externalities.storage_start_transaction();
    let result = action(externalities);
    externalities.storage_rollback_transaction().expect("this function opened the transaction");
    result
}

fn invalidate_cached_root(externalities: &mut dyn Externalities) {
    run_and_roll_back(externalities, |_| ());
}

#[runtime_interface]
pub trait Storage {
    fn append(&mut self, key: PassFatPointerAndRead<&[u8]>, value: PassFatPointerAndRead<Vec<u8>>) {
        self.storage_append(key.to_vec(), value);
    }

    /// Unlike version 1, it invalidates the cached storage root.
    #[version(2)]
    fn append(&mut self, key: PassFatPointerAndRead<&[u8]>, value: PassFatPointerAndRead<Vec<u8>>) {
        invalidate_cached_root(*self);
        self.storage_append(key.to_vec(), value);
    }
}

#[runtime_interface]
pub trait DefaultChildStorage {
    fn root(&mut self, name: PassFatPointerAndRead<&[u8]>) -> AllocateAndReturnFatPointer<Vec<u8>> {
        self.child_storage_root(&ChildInfo::new_default(name), StateVersion::V0)
    }

    #[version(2)]
    fn root(
        &mut self,
        name: PassFatPointerAndRead<&[u8]>,
        state_version: PassAs<StateVersion, u8>,
    ) -> AllocateAndReturnFatPointer<Vec<u8>> {
        self.child_storage_root(&ChildInfo::new_default(name), state_version)
    }

    /// Uses the runtime's state version, is never stale, and writes nothing to the main trie.
    #[version(3)]
    fn root(&mut self, name: PassFatPointerAndRead<&[u8]>) -> AllocateAndReturnFatPointer<Vec<u8>> {
        let extension = self.extension::<StateVersionExt>();
        let state_version = extension.expect("this call has no `StateVersionExt`").0;
        invalidate_cached_root(*self);
        run_and_roll_back(*self, |externalities| {
            externalities.child_storage_root(&ChildInfo::new_default(name), state_version)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use sp_externalities::{Extensions, set_and_run_with_externalities};
    use sp_state_machine::{Ext, OverlayedChanges};
    use sp_trie::{LayoutV0, TrieConfiguration};
    use sp_wasm_interface::HostFunctions;
    use weighbridge_state::{Snapshot, StateHasher};

    fn run_with_state_version_0(test: impl FnOnce()) {
        let (trie, mut overlay) = (Snapshot::default().open_trie(), OverlayedChanges::default());
        let mut extensions = Extensions::new();
        extensions.register(StateVersionExt(StateVersion::V0));
        let mut externalities = Ext::new(&mut overlay, &trie, Some(&mut extensions));
        set_and_run_with_externalities(&mut externalities, test);
    }

    #[test]
    fn both_functions_are_linked() {
        let functions = crate::host::HostFunctions::host_functions();
        for name in ["ext_storage_append_version_2", "ext_default_child_storage_root_version_3"] {
            assert!(functions.iter().any(|function| function.name() == name), "{name}");
        }
    }

    #[test]
    fn append_version_2_changes_a_cached_root() {
        run_with_state_version_0(|| {
            let root_before = sp_io::storage::root(StateVersion::V0);
            storage::append(b"key", vec![1]);
            assert_ne!(sp_io::storage::root(StateVersion::V0), root_before);
            assert_eq!(sp_io::storage::get(b"key").unwrap(), [4, 1][..]);
        });
    }

    #[test]
    fn child_root_version_3_is_current_and_writes_nothing() {
        run_with_state_version_0(|| {
            sp_io::default_child_storage::set(b"child", b"key", &[7; 100]);
            sp_io::storage::root(StateVersion::V0);
            let expected = LayoutV0::<StateHasher>::trie_root([(b"key", [7; 100])]);
            assert_eq!(default_child_storage::root(b"child"), expected.as_bytes());
            assert_eq!(sp_io::storage::get(b":child_storage:default:child"), None);
        });
    }
}
