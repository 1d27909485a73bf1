//! The hasher is global, so this test has its own process.

use sp_core::{Hasher, KeccakHasher};
use weighbridge_state::{StateHasher, use_hasher};

#[test]
fn the_selected_hasher_is_used() {
    use_hasher::<KeccakHasher>();
    assert_eq!(StateHasher::hash(b"node"), KeccakHasher::hash(b"node"));
}
