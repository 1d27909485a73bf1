//! The proof-size bound against real proofs of real tries. `--nocapture` prints the sizes.

mod call;
mod inline_values;
mod state;

use call::{Call, ProofSizes, measure_proof};
use state::{CHILD_TRIES, ITEMS, Item, Keys, PALLETS, State, create_child_info, get_child_key};
use std::ops::Range;
use weighbridge_model::{StateVersion, proof::ProofSettings};

struct Patterns<'a> {
    state: &'a State,
    outside: Vec<String>,
}

impl Patterns<'_> {
    fn check(&mut self, name: &str, accesses: impl FnOnce(&mut Call)) {
        let sizes = measure_proof(self.state, accesses);
        let (real, ProofSizes { compact, recorded, bound }) = (sizes.get_max_real(), sizes);
        let (version, ratio) =
            (u8::from(self.state.settings.state_version), bound as f64 / real as f64);
        let row = format!("| {name} | {version} | {compact} | {recorded} | {bound} | {ratio:.2} |");
        println!("{row}");
        if !(real..=2 * real).contains(&bound) {
            self.outside.push(row);
        }
    }

    /// For accesses whose proof depends on luck: the bound must hold for the unluckiest.
    fn check_each(&mut self, name: &str, tries: u32, accesses: impl Fn(&mut Call, u32)) {
        let tightness = |&n: &u32| {
            let sizes = measure_proof(self.state, |call| accesses(call, n));
            sizes.bound * 1_000 / sizes.get_max_real()
        };
        let worst = (0..tries).min_by_key(tightness).unwrap();
        self.check(&format!("{name}, worst of {tries}"), |call| accesses(call, worst));
    }

    fn finish(self) {
        assert!(self.outside.is_empty(), "not within 1x to 2x:\n{}", self.outside.join("\n"));
    }
}

fn read(call: &mut Call, item: &Item, entries: Range<u32>) {
    entries.for_each(|n| call.read(&item.get_key(n)));
}

fn write(call: &mut Call, item: &Item, entries: Range<u32>) {
    entries.for_each(|n| call.write(&item.get_key(n)));
}

fn delete(call: &mut Call, item: &Item, entries: Range<u32>) {
    entries.for_each(|n| call.delete(&item.get_key(n)));
}

fn iterate_first_keys(call: &mut Call, item: &Item, limit: usize) -> Vec<Vec<u8>> {
    call.iterate(&item.info.prefix, &item.info.prefix, limit)
}

#[test]
fn default_settings() {
    let settings = ProofSettings::default();
    let size = settings.map_size;
    let map = &Item::map(0, 0, Keys::Account, size, 80);
    let list = &Item::create_value(1, 0, 4_802);
    let small = &Item::map(2, 0, Keys::Index, 100, 200).create_declared();
    let value = |pallet, item| Item::create_value(pallet, item, 16).get_key(0);
    let before_map = (1..ITEMS).map(|item| Item::map(0, item, Keys::Index, 5, 8).create_declared());
    let before_map = before_map.filter(|item| item.info.prefix < map.info.prefix);
    let before_map = &before_map.max_by_key(|item| item.info.prefix.clone()).unwrap();
    let state = State::new(settings, &[map, list, small, before_map], &[]);
    let mut p = Patterns { state: &state, outside: Vec::new() };

    for keys in [1, 2, 10, 100, 1_000, 30_000] {
        p.check(&format!("read {keys} of a map"), |c| read(c, map, 0..keys));
    }
    p.check_each("read 1 of a map", 10_000, |c, n| read(c, map, n..n + 1));
    p.check("read 1 absent key", |c| read(c, map, size..size + 1));
    p.check("read 1000 absent keys", |c| read(c, map, size..size + 1_000));
    p.check("overwrite 1 unread", |c| write(c, map, 0..1));
    p.check("overwrite 1000 unread", |c| write(c, map, 0..1_000));
    p.check("insert 1000", |c| write(c, map, size..size + 1_000));
    p.check("delete 1000 unread", |c| delete(c, map, 0..1_000));
    p.check_each("delete 1 unread", 10_000, |c, n| delete(c, map, n..n + 1));
    p.check("transfer: read and write 2, read a value", |c| {
        read(c, map, 0..2);
        write(c, map, 0..2);
        c.read(&value(5, 5));
    });
    p.check("iterate over 10", |c| drop(iterate_first_keys(c, map, 10)));
    p.check("iterate over 1000", |c| drop(iterate_first_keys(c, map, 1_000)));
    p.check("drain 1000", |c| {
        iterate_first_keys(c, map, 1_000).iter().for_each(|key| c.delete(key))
    });
    p.check_each("iterate over 20 from a cursor", 2_000, |c, n| {
        c.iterate(&map.info.prefix, &map.get_key(n), 20);
    });
    p.check("read a small value", |c| c.read(&value(5, 5)));
    p.check_each("read a small value", (PALLETS - 3) * ITEMS, |c, n| {
        c.read(&value(3 + n / ITEMS, n % ITEMS));
    });
    p.check_each("delete a value", 2 * (ITEMS - 1), |c, n| c.delete(&value(1 + n % 2, 1 + n / 2)));
    p.check("read a large value", |c| read(c, list, 0..1));
    p.check("overwrite a large value unread", |c| write(c, list, 0..1));
    p.check("read 10 values of a pallet", |c| (0..10).for_each(|n| c.read(&value(5, n))));
    p.check("read a value of 20 pallets", |c| (0..20).for_each(|n| c.read(&value(n, 1))));
    p.check("read `:code`", |c| c.read(b":code"));
    p.check("read 1 of a map of 100", |c| read(c, small, 0..1));
    p.check("read all of a map of 100", |c| read(c, small, 0..100));
    p.check("iterate over a map of 5, into a full map", |c| {
        drop(iterate_first_keys(c, before_map, usize::MAX))
    });
    p.check("iterate over a map of 100", |c| drop(iterate_first_keys(c, small, usize::MAX)));
    p.finish();
}

#[test]
fn many_maps_and_child_tries() {
    check_maps_and_child_tries(StateVersion::V1);
}

#[test]
fn many_maps_and_child_tries_in_state_version_0() {
    check_maps_and_child_tries(StateVersion::V0);
}

fn check_maps_and_child_tries(state_version: StateVersion) {
    let size = 20_000;
    let settings = ProofSettings {
        map_size: size,
        child_trie_size: Some(3_000),
        state_version,
        ..Default::default()
    };
    let maps: Vec<_> = (0..8).map(|n| Item::map(n / 2, n % 2, Keys::Account, size, 60)).collect();
    let double = &Item::map(8, 0, Keys::Double(50), size, 40);
    let even = &Item::map(9, 0, Keys::Counter, size, 40);
    let tiny = &Item::map(10, 0, Keys::Index, size, 4);
    let unbounded = &Item::map(11, 0, Keys::Index, size, 1_000).create_unbounded();
    let undeclared = &Item::map(12, 0, Keys::Account, size, 100);
    let items: Vec<_> = maps.iter().chain([double, even, tiny, unbounded, undeclared]).collect();
    let mut state = State::new(settings, &items, &[]);
    state.storage.retain(|item| *item != undeclared.info);
    let mut p = Patterns { state: &state, outside: Vec::new() };

    p.check("read 1 of 8 maps", |c| maps.iter().for_each(|map| read(c, map, 0..1)));
    p.check("read 200 of 8 maps", |c| maps.iter().for_each(|map| read(c, map, 0..200)));
    p.check("read, write and delete in 3 maps", |c| {
        read(c, &maps[0], 0..50);
        write(c, &maps[1], 0..50);
        delete(c, &maps[2], 0..50);
    });
    p.check("read all of a map", |c| read(c, &maps[0], 0..size));
    p.check("read 100 of a double map", |c| {
        (0..100).for_each(|n| c.read(&double.get_key(n * 199)))
    });
    let under = |c: &mut Call, n: u32| {
        let prefix = &double.get_key(n * 50)[..44];
        c.iterate(prefix, prefix, usize::MAX)
    };
    p.check_each("iterate under a first key", 400, |c, n| drop(under(c, n)));
    p.check("drain under 20 first keys", |c| {
        (0..20).for_each(|n| under(c, n).iter().for_each(|key| c.delete(key)));
    });
    p.check("read 100 unhashed keys", |c| (0..100).for_each(|n| c.read(&even.get_key(n * 199))));
    p.check("read 100 tiny values", |c| read(c, tiny, 0..100));
    p.check("read 100 unbounded values", |c| read(c, unbounded, 0..100));
    p.check("read 100 of an undeclared map", |c| read(c, undeclared, 0..100));

    let in_children = |c: &mut Call, tries: u32, keys: u32, access: fn(&mut Call, &[u8])| {
        for n in 0..tries {
            c.enter(create_child_info(n));
            (0..keys).for_each(|k| access(c, &get_child_key(k)));
        }
    };
    p.check("read 1 of a child trie", |c| in_children(c, 1, 1, |c, key| c.read(key)));
    p.check("read 100 of a child trie", |c| in_children(c, 1, 100, |c, key| c.read(key)));
    p.check("write 5 of 8 child tries", |c| in_children(c, CHILD_TRIES, 5, |c, key| c.write(key)));
    p.check("delete 100 of a child trie", |c| in_children(c, 1, 100, |c, key| c.delete(key)));
    p.check("drain a child trie", |c| {
        c.enter(create_child_info(0));
        c.iterate(&[], &[], usize::MAX).iter().for_each(|key| c.delete(key));
    });
    p.finish();
}
