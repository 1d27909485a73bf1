//! State version 0: the values of keys that are not read enter the proof.

use crate::call::{Call, compute_bound, record_accesses};
use crate::state::{ITEMS, Item, Keys, State};
use crate::{Patterns, delete, iterate_first_keys, read, write};
use weighbridge_model::{Counts, StateVersion, proof::ProofSettings};

const MAP_SIZE: u32 = 5_000;

fn create_state(items: &[&Item], raw_entries: &[(&[u8], u32)]) -> State {
    let settings = ProofSettings { map_size: MAP_SIZE, ..Default::default() };
    State::new(settings.with_state_version(StateVersion::V0), items, raw_entries)
}

/// The items of `pallet`, in the order of their prefixes.
fn sort_item_indices(pallet: u32) -> Vec<u32> {
    let mut indices: Vec<u32> = (0..ITEMS).collect();
    indices.sort_by_key(|&item| Item::create_value(pallet, item, 0).info.prefix);
    indices
}

#[test]
fn unread_values_and_siblings_in_a_map_are_covered() {
    let map = &Item::map(0, 0, Keys::Account, MAP_SIZE, 2_000);
    let unbounded = &Item::map(1, 0, Keys::Index, MAP_SIZE, 2_000).create_unbounded();
    let list = &Item::create_value(2, 0, 40_000);
    let state = create_state(&[map, unbounded, list], &[]);
    let mut p = Patterns { state: &state, outside: Vec::new() };

    p.check("read 100 long values", |c| read(c, map, 0..100));
    p.check("overwrite 100 long values unread", |c| write(c, map, 0..100));
    p.check("overwrite 100 unbounded values unread", |c| write(c, unbounded, 0..100));
    p.check("delete 100 long values unread", |c| delete(c, map, 0..100));
    p.check("drain 100 long values", |c| {
        iterate_first_keys(c, map, 100).iter().for_each(|key| c.delete(key))
    });
    p.check_each("delete 1 long value", 500, |c, n| delete(c, map, n..n + 1));
    let absent = |n| MAP_SIZE + n..MAP_SIZE + n + 1;
    p.check_each("insert beside a long value", 500, |c, n| write(c, map, absent(n)));
    p.check_each("read an absent key beside a long value", 500, |c, n| read(c, map, absent(n)));
    p.check("overwrite a large value unread", |c| write(c, list, 0..1));
    p.check("overwrite `:code`", |c| c.write(b":code"));
    p.finish();
}

#[test]
fn the_leaves_of_neighbouring_items_are_covered() {
    // Two items that alone share their first nibble, so that either one's path leads to the other.
    let find_pair = |pallet| {
        let get_nibble = |item: &u32| Item::create_value(pallet, *item, 0).info.prefix[16] >> 4;
        let indices = sort_item_indices(pallet);
        let mut slots = indices.chunk_by(|a, b| get_nibble(a) == get_nibble(b));
        let pair = slots.find(|slot| slot.len() == 2).expect("two items in one slot");
        (pair[0], Item::create_value(pallet, pair[1], 40_000))
    };
    let [(absent, beside_absent), (deleted, beside_deleted), (map, after_map)] =
        [0, 1, 2].map(find_pair);
    let mut absent = Item::create_value(0, absent, 16);
    absent.entries = 0;
    let deleted = Item::create_value(1, deleted, 16);
    let map = Item::map(2, map, Keys::Index, 5, 8).create_declared();
    let state =
        create_state(&[&absent, &beside_absent, &deleted, &beside_deleted, &map, &after_map], &[]);
    let mut p = Patterns { state: &state, outside: Vec::new() };

    p.check("read an absent value beside a large one", |c| read(c, &absent, 0..1));
    p.check("insert a value beside a large one", |c| write(c, &absent, 0..1));
    p.check("delete a value beside a large one", |c| delete(c, &deleted, 0..1));
    p.check("iterate into a large value", |c| drop(iterate_first_keys(c, &map, usize::MAX)));
    p.finish();
}

/// No declaration bounds these values, so the bound takes them from the benchmark's own proof.
#[test]
fn the_value_of_an_ancestor_is_covered_at_its_measured_length() {
    let full_map = Item::map(0, 0, Keys::Account, MAP_SIZE, 80);
    let mut small_map = full_map.clone();
    small_map.entries = 50;
    let raw_entries = [(&b"parent"[..], 30_000), (b"parent/child", 4)];
    let accesses = |call: &mut Call| {
        read(call, &full_map, 0..50);
        call.read(b"parent/child");
    };
    let (counts, measured, _) =
        record_accesses(&create_state(&[&small_map], &raw_entries), accesses);

    let full_state = create_state(&[&full_map], &raw_entries);
    let (_, compact, recorded) = record_accesses(&full_state, accesses);
    let real = compact.max(recorded);
    assert!(compute_bound(&full_state, &counts) < real, "the ancestor is in the proof");
    let bound = compute_bound(&full_state, &Counts { proof_size: measured as u32, ..counts });
    assert!((real..=2 * real).contains(&bound), "{bound} for {real}");
}
