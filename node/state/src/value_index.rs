//! A sorted index from keys to the values inside a layer's trie nodes. A benchmark's set-up reads
//! genesis through it, without traversing the trie or recording a proof.

use crate::{Layer, StateHasher, layer::compute_prefixed_key};
use sp_core::H256;
use sp_state_machine::IterArgs;
use std::{
    ops::{Bound, Range},
    sync::Arc,
};
use trie_db::{
    NibbleVec, NodeCodec,
    node::{NodeHandlePlan, NodePlan, ValuePlan},
};

/// A range of bytes in one node of the layer.
struct Span {
    node_index: usize,
    range: Range<usize>,
}

/// The keys of a main trie. Values are not copied.
pub struct ValueIndex {
    layer: Arc<Layer>,
    /// Sorted by key.
    entries: Vec<(Box<[u8]>, Span)>,
}

/// The position of an iteration over a [`ValueIndex`].
pub struct Cursor {
    prefix: Vec<u8>,
    next_index: usize,
}

impl ValueIndex {
    /// `layer` holds every node of its trie.
    pub(crate) fn new(layer: Arc<Layer>) -> Self {
        let find_node = |hash: &[u8], path: &NibbleVec| {
            let key = compute_prefixed_key(&H256::from_slice(hash), path.as_prefix());
            let node_index = layer.find_node_index(&key)?;
            Some(Span { node_index, range: 0..layer.get_node(node_index).len() })
        };
        let mut entries = Vec::new();
        // An empty trie stores no root node.
        let root = find_node(layer.root.as_bytes(), &NibbleVec::new());
        let mut stack = Vec::from_iter(root.map(|span| (span, NibbleVec::new())));
        while let Some((Span { node_index, range }, mut path)) = stack.pop() {
            let (offset, node) = (range.start, &layer.get_node(node_index)[range]);
            let plan = sp_trie::NodeCodec::<StateHasher>::decode_plan(node);
            let (partial, value, children) = match plan.expect("sp-trie encoded the node") {
                NodePlan::Leaf { partial, value } => (partial, Some(value), Default::default()),
                NodePlan::NibbledBranch { partial, value, children } => (partial, value, children),
                // sp-trie's layouts have no other kind of node that holds values or children.
                _ => continue,
            };
            let locate_inline = |range: Range<usize>| Span {
                node_index,
                range: offset + range.start..offset + range.end,
            };
            let locate_hashed = |range: Range<usize>, path: &NibbleVec| {
                find_node(&node[range], path).expect("the layer holds every node of its trie")
            };
            path.append_partial(partial.build(node).right());
            entries.extend(value.map(|value| match value {
                ValuePlan::Inline(range) => (path.inner().into(), locate_inline(range)),
                ValuePlan::Node(range) => (path.inner().into(), locate_hashed(range, &path)),
            }));
            // In reverse, so that the stack yields the keys in ascending order.
            for (nibble, child) in children.into_iter().enumerate().rev() {
                let Some(child) = child else { continue };
                let mut path = path.clone();
                path.push(nibble as u8);
                let span = match child {
                    NodeHandlePlan::Inline(range) => locate_inline(range),
                    NodeHandlePlan::Hash(range) => locate_hashed(range, &path),
                };
                stack.push((span, path));
            }
        }
        Self { layer, entries }
    }

    /// The value of `key`.
    pub fn get_value(&self, key: &[u8]) -> Option<&[u8]> {
        let (found_key, value) = self.get_entry(self.find_index(Bound::Included(key)))?;
        (found_key == key).then_some(value)
    }

    /// The first key that is greater than `key`.
    pub fn find_next_key(&self, key: &[u8]) -> Option<&[u8]> {
        self.get_entry(self.find_index(Bound::Excluded(key))).map(|(key, _)| key)
    }

    /// Starts an iteration over the keys that `arguments` selects.
    pub fn create_cursor(&self, arguments: &IterArgs) -> Cursor {
        let prefix = arguments.prefix.unwrap_or_default();
        let start = match arguments.start_at.filter(|start| *start >= prefix) {
            Some(start) if arguments.start_at_exclusive => Bound::Excluded(start),
            start => Bound::Included(start.unwrap_or(prefix)),
        };
        Cursor { prefix: prefix.to_vec(), next_index: self.find_index(start) }
    }

    /// Returns the key and the value at `cursor`, and advances it.
    pub fn read_next(&self, cursor: &mut Cursor) -> Option<(&[u8], &[u8])> {
        let entry = self.get_entry(cursor.next_index)?;
        cursor.next_index += 1;
        entry.0.starts_with(&cursor.prefix).then_some(entry)
    }

    fn find_index(&self, start: Bound<&[u8]>) -> usize {
        self.entries.partition_point(|(key, _)| match start {
            Bound::Included(start) => **key < *start,
            Bound::Excluded(start) => **key <= *start,
            Bound::Unbounded => false,
        })
    }

    fn get_entry(&self, index: usize) -> Option<(&[u8], &[u8])> {
        let (key, span) = self.entries.get(index)?;
        Some((key, &self.layer.get_node(span.node_index)[span.range.clone()]))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Changes, Snapshot};
    use sp_core::storage::StateVersion;
    use sp_state_machine::{Backend, IterArgs};

    fn check_against_trie(keys: &[&[u8]], repeat_count: usize, state_version: StateVersion) {
        let main = keys.iter().map(|key| (key.to_vec(), Some(key.repeat(repeat_count)))).collect();
        let changes = Changes { main, children: Vec::new() };
        let snapshot =
            Snapshot::from(Snapshot::create_empty(state_version).compute_layer(&changes));
        let (trie, index) = (snapshot.open_trie(), snapshot.get_value_index().unwrap());
        let queries = || keys.iter().copied().chain([&b""[..], b"bab", b"d"]);
        for key in queries() {
            assert_eq!(index.get_value(key), trie.storage(key).unwrap().as_deref());
            assert_eq!(index.find_next_key(key), trie.next_storage_key(key).unwrap().as_deref());
            for start in queries().filter(|start| start.starts_with(key)).map(Some).chain([None]) {
                let mut arguments = IterArgs::default();
                (arguments.prefix, arguments.start_at) = (Some(key), start);
                let mut cursor = index.create_cursor(&arguments);
                let actual = std::iter::from_fn(|| Some(index.read_next(&mut cursor)?.0.to_vec()));
                let expected = trie.keys(arguments).unwrap().flatten();
                assert!(actual.eq(expected), "{key:?} from {start:?}");
            }
        }
    }

    #[test]
    fn the_index_agrees_with_the_trie() {
        let keys: [&[u8]; 8] = [b"a", b"b", b"ba", b"bb", b"bba", b"c", b"qlong-1", b"qlong-2345"];
        for state_version in [StateVersion::V0, StateVersion::V1] {
            // Short values give inline nodes, and long ones give separate value nodes in version 1.
            for repeat_count in [0, 1, 20, 40] {
                check_against_trie(&keys, repeat_count, state_version);
            }
            check_against_trie(&[], 1, state_version);
        }
    }
}
