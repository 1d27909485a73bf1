//! Builds tries from sorted key-value pairs in one pass, in bounded memory.

use crate::{
    Plan,
    error::{Error, Result},
    generated::generate_accounts,
};
use hash_db::{Hasher, Prefix};
use sp_core::{
    H256,
    storage::{ChildInfo, StateVersion, well_known_keys::DEFAULT_CHILD_STORAGE_KEY_PREFIX},
};
use sp_state_machine::{Backend, IterArgs};
use sp_trie::{LayoutV0, LayoutV1};
use std::{cell::OnceCell, collections::BTreeMap, iter};
use trie_db::{ChildReference, ProcessEncodedNode, trie_visit};
use weighbridge_state::StateHasher;

type KeyValue = (Vec<u8>, Vec<u8>);

/// Receives the hash, the prefix and the encoding of each node.
pub(crate) type NodeSink<'a> = &'a mut dyn FnMut(&H256, Prefix, Vec<u8>) -> Result<()>;

/// Builds a state of `key_count` accounts and returns its root.
pub(crate) fn build_generated_state(key_count: u64, plan: &Plan, sink: NodeSink) -> Result<H256> {
    build_trie(generate_accounts(key_count, plan.seed).map(Ok), plan, sink)
}

/// Builds the state of `original`, with its child tries and `padding_key_count` more accounts.
/// Returns its root.
pub(crate) fn build_padded_state(
    original: &impl Backend<StateHasher>,
    padding_key_count: u64,
    plan: &Plan,
    sink: NodeSink,
) -> Result<H256> {
    // A root changes if `original` stored the child trie in the other state version.
    let mut child_roots = BTreeMap::new();
    for pair in read_pairs(original, None, DEFAULT_CHILD_STORAGE_KEY_PREFIX)? {
        let (key, _) = pair?;
        let child = ChildInfo::new_default(&key[DEFAULT_CHILD_STORAGE_KEY_PREFIX.len()..]);
        let pairs = read_pairs(original, Some(child.clone()), &[])?;
        let root = build_trie(pairs, plan, &mut |hash, (bytes, nibble), node| {
            sink(hash, (&[child.keyspace(), bytes].concat(), nibble), node)
        })?;
        child_roots.insert(key, root);
    }
    let mut pairs = read_pairs(original, None, &[])?.peekable();
    let mut accounts = generate_accounts(padding_key_count, plan.seed).peekable();
    let merged_pairs = iter::from_fn(|| {
        let next_account = accounts.next_if(|(account_key, _)| match pairs.peek() {
            Some(pair) => pair.as_ref().is_ok_and(|(key, _)| account_key[..] < key[..]),
            None => true,
        });
        if let Some((key, value)) = next_account {
            return Some(Ok((key.to_vec(), value.to_vec())));
        }
        Some(pairs.next()?.map(|(key, value)| {
            let value = child_roots.get(&key).map_or(value, |root| root.as_bytes().into());
            (key, value)
        }))
    });
    build_trie(merged_pairs, plan, sink)
}

/// Iterates in key order over the entries under `prefix`, in the main trie or in `child`.
pub(crate) fn read_pairs<'a>(
    backend: &'a impl Backend<StateHasher>,
    child: Option<ChildInfo>,
    prefix: &[u8],
) -> Result<Box<dyn Iterator<Item = Result<KeyValue>> + 'a>> {
    let mut arguments = IterArgs::default();
    (arguments.child_info, arguments.prefix) = (child, Some(prefix));
    let pairs = backend.pairs(arguments).map_err(Error::from_trie_error)?;
    Ok(Box::new(pairs.map(move |pair| pair.map_err(Error::from_trie_error))))
}

/// Stops at the first error from `pairs` or `sink`.
fn build_trie<Bytes: AsRef<[u8]> + Ord>(
    pairs: impl Iterator<Item = Result<(Bytes, Bytes)>>,
    plan: &Plan,
    sink: NodeSink,
) -> Result<H256> {
    let first_error = OnceCell::new();
    let pairs = pairs
        .map_while(|pair| pair.map_err(|error| first_error.set(error)).ok())
        .take_while(|_| first_error.get().is_none());
    let mut visitor = Visitor { sink, last_hash: H256::zero(), first_error: &first_error };
    match plan.get_state_version() {
        StateVersion::V0 => trie_visit::<LayoutV0<StateHasher>, _, _, _, _>(pairs, &mut visitor),
        StateVersion::V1 => trie_visit::<LayoutV1<StateHasher>, _, _, _, _>(pairs, &mut visitor),
    }
    // The root is the last node visited.
    let root = visitor.last_hash;
    first_error.into_inner().map_or(Ok(root), Err)
}

struct Visitor<'a, 'b> {
    sink: NodeSink<'a>,
    last_hash: H256,
    first_error: &'b OnceCell<Error>,
}

impl Visitor<'_, '_> {
    fn store_node(&mut self, prefix: Prefix, node: Vec<u8>) -> H256 {
        self.last_hash = StateHasher::hash(&node);
        if self.first_error.get().is_none()
            && let Err(error) = (self.sink)(&self.last_hash, prefix, node)
        {
            self.first_error.set(error).ok();
        }
        self.last_hash
    }
}

impl ProcessEncodedNode<H256> for Visitor<'_, '_> {
    fn process(&mut self, prefix: Prefix, node: Vec<u8>, is_root: bool) -> ChildReference<H256> {
        if is_root || node.len() >= StateHasher::LENGTH {
            return ChildReference::Hash(self.store_node(prefix, node));
        }
        let mut inline_node = H256::zero();
        inline_node[..node.len()].copy_from_slice(&node);
        ChildReference::Inline(inline_node, node.len())
    }

    fn process_inner_hashed_value(&mut self, prefix: Prefix, value: &[u8]) -> H256 {
        self.store_node(prefix, value.into())
    }
}
