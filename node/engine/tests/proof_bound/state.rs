//! Real tries, filled as the proof settings describe, with values of maximum length.

use sp_core::{
    Blake2Hasher, H256,
    storage::{ChildInfo, StateVersion},
};
use sp_crypto_hashing::{blake2_128, blake2_256, twox_64, twox_128};
use sp_trie::{LayoutV0, LayoutV1, MemoryDB, delta_trie_root, empty_trie_root};
use weighbridge_model::{StorageItem, proof::ProofSettings};

/// With 16 items each, the largest runtime that two additional layers stand for.
pub const PALLETS: u32 = 64;
pub const ITEMS: u32 = 16;
pub const CHILD_TRIES: u32 = 8;

/// How a map hashes the number of an entry.
#[derive(Clone, Copy)]
pub enum Keys {
    /// A storage value.
    None,
    /// `Blake2_128Concat` of an account.
    Account,
    /// `Twox64Concat` of a `u32`.
    Index,
    /// `Identity` of a `u32`: a perfectly even trie.
    Counter,
    /// An index, then an account; this many accounts under each index.
    Double(u32),
}

#[derive(Clone)]
pub struct Item {
    pub info: StorageItem,
    pub entries: u32,
    pub value_len: u32,
    keys: Keys,
}

impl Item {
    pub fn create_value(pallet: u32, item: u32, value_len: u32) -> Self {
        Self::map(pallet, item, Keys::None, 1, value_len).create_declared()
    }

    pub fn map(pallet: u32, item: u32, keys: Keys, entries: u32, value_len: u32) -> Self {
        let (pallet, name) = (format!("Pallet{pallet}"), format!("Item{item}"));
        let prefix = [twox_128(pallet.as_bytes()), twox_128(name.as_bytes())].concat();
        let info = StorageItem { pallet, name, prefix, max_values: None, max_size: None };
        let mut item = Self { info, entries, value_len, keys };
        item.info.max_size = Some(item.get_key(0).len() as u32 - 32 + value_len);
        item
    }

    /// Declares its number of entries as its `max_values`.
    pub fn create_declared(mut self) -> Self {
        self.info.max_values = Some(self.entries);
        self
    }

    pub fn create_unbounded(mut self) -> Self {
        self.info.max_size = None;
        self
    }

    /// The key of entry `n`, which exists if `n < self.entries`.
    pub fn get_key(&self, n: u32) -> Vec<u8> {
        let index = |n: u32| [&twox_64(&n.to_le_bytes())[..], &n.to_le_bytes()].concat();
        let account = |n: u32| {
            let id = blake2_256(&n.to_le_bytes());
            [&blake2_128(&id)[..], &id].concat()
        };
        let suffix = match self.keys {
            Keys::None => Vec::new(),
            Keys::Account => account(n),
            Keys::Index => index(n),
            Keys::Counter => n.to_le_bytes().to_vec(),
            Keys::Double(each) => [index(n / each), account(n)].concat(),
        };
        [self.info.prefix.clone(), suffix].concat()
    }
}

pub fn create_child_info(n: u32) -> ChildInfo {
    ChildInfo::new_default(&blake2_256(&n.to_le_bytes()))
}

pub fn get_child_key(n: u32) -> Vec<u8> {
    blake2_256(&n.to_be_bytes()).to_vec()
}

/// Different for each seed: a proof holds equal values only once.
pub fn create_value(seed: &[u8], len: u32) -> Vec<u8> {
    twox_128(seed).into_iter().cycle().take(len as usize).collect()
}

pub struct State {
    pub db: MemoryDB<Blake2Hasher>,
    pub root: H256,
    pub settings: ProofSettings,
    pub storage: Vec<StorageItem>,
}

impl State {
    /// Fills `items`, makes every other item a small value, and fills child tries if they have a size.
    /// `raw_entries` belong to no item.
    pub fn new(settings: ProofSettings, items: &[&Item], raw_entries: &[(&[u8], u32)]) -> Self {
        let version = get_state_version(&settings);
        let values: Vec<Item> = (0..PALLETS * ITEMS)
            .map(|n| Item::create_value(n / ITEMS, n % ITEMS, 16))
            .filter(|value| items.iter().all(|item| item.info.prefix != value.info.prefix))
            .collect();
        let mut db = MemoryDB::default();
        let mut pairs = vec![(b":code".to_vec(), create_value(b":code", 100_000))];
        pairs.extend(
            raw_entries.iter().map(|(key, length)| (key.to_vec(), create_value(key, *length))),
        );
        let mut storage = Vec::new();
        for item in items.iter().copied().chain(&values) {
            storage.push(item.info.clone());
            pairs.extend((0..item.entries).map(|n| item.get_key(n)).map(|key| {
                let value = create_value(&key, item.value_len);
                (key, value)
            }));
        }
        if let Some(size) = settings.child_trie_size {
            for n in 0..settings.map_size {
                let entry = |k| {
                    (get_child_key(k), create_value(&[n, k].map(u32::to_le_bytes).concat(), 64))
                };
                // Only the first few are ever opened; of the others, a proof sees just the root.
                let root = match n < CHILD_TRIES {
                    true => fill(&mut db, version, (0..size).map(entry).collect()),
                    false => blake2_256(&n.to_le_bytes()).into(),
                };
                pairs.push((
                    create_child_info(n).prefixed_storage_key().into_inner(),
                    root.0.to_vec(),
                ));
            }
        }
        let root = fill(&mut db, version, pairs);
        Self { db, root, settings, storage }
    }
}

pub fn get_state_version(settings: &ProofSettings) -> StateVersion {
    u8::from(settings.state_version).try_into().expect("it is 0 or 1")
}

fn fill(
    db: &mut MemoryDB<Blake2Hasher>,
    version: StateVersion,
    mut pairs: Vec<(Vec<u8>, Vec<u8>)>,
) -> H256 {
    // In order and in parts, so that few nodes are ever held unencoded.
    pairs.sort_unstable();
    pairs.chunks(20_000).fold(empty_trie_root::<LayoutV1<Blake2Hasher>>(), |root, part| {
        let delta = part.iter().map(|(key, value)| (&key[..], Some(&value[..])));
        let apply_delta = match version {
            StateVersion::V0 => delta_trie_root::<LayoutV0<Blake2Hasher>, _, _, _, _, &[u8]>,
            StateVersion::V1 => delta_trie_root::<LayoutV1<Blake2Hasher>, _, _, _, _, &[u8]>,
        };
        apply_delta(db, root, delta, None, None).expect("the trie is complete")
    })
}
