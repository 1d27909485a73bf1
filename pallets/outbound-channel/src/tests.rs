use crate::{mock::*, Error, Event, Queue, WeightInfo};
use bridge_primitives::{leaf, Sender};
use frame_support::{assert_noop, assert_ok, traits::Hooks};
use sp_core::H256;
use sp_io::hashing::keccak_256;
use sp_runtime::DispatchError;

#[test]
fn commits_to_the_queue_in_order_and_empties_it() {
    new_test_ext().execute_with(|| {
        assert_ok!(Channel::send(b"longest"));
        assert_ok!(Channel::send(b"short"));

        assert_eq!(Channel::on_initialize(2), <() as WeightInfo>::commit(2, 7));

        let children = [keccak_256(&leaf(1, b"longest")), keccak_256(&leaf(2, b"short"))];
        let root = H256(keccak_256(&children.concat()));
        System::assert_last_event(Event::Committed { root, messages: 2 }.into());
        assert_eq!(System::digest().logs, [Channel::digest_item(root)]);
        assert_eq!(Queue::<Test>::iter().count(), 0);
    });
}

#[test]
fn nonces_continue_across_blocks() {
    new_test_ext().execute_with(|| {
        assert_ok!(Channel::send(b"first"));
        Channel::on_initialize(2);
        assert_ok!(Channel::send(b"second"));
        Channel::on_initialize(3);

        let root = H256(keccak_256(&leaf(2, b"second")));
        System::assert_last_event(Event::Committed { root, messages: 1 }.into());
    });
}

#[test]
fn an_empty_queue_leaves_no_commitment() {
    new_test_ext().execute_with(|| {
        assert_eq!(Channel::on_initialize(2), <() as WeightInfo>::commit_nothing());
        assert!(System::digest().logs.is_empty());
    });
}

#[test]
fn rejects_messages_over_its_limits() {
    new_test_ext().execute_with(|| {
        assert_noop!(Channel::send(&[0; 17]), Error::<Test>::PayloadTooLong);
        for _ in 0..4 {
            assert_ok!(Channel::send(&[0; 16]));
        }
        assert_noop!(Channel::send(&[]), Error::<Test>::QueueFull);

        Channel::on_initialize(2);
        assert_ok!(Channel::send(&[]));
    });
}

#[test]
fn only_root_submits() {
    new_test_ext().execute_with(|| {
        let submit = |origin| Channel::submit(origin, Default::default());
        assert_noop!(submit(RuntimeOrigin::signed(1)), DispatchError::BadOrigin);
        assert_ok!(submit(RuntimeOrigin::root()));
        System::assert_last_event(Event::Accepted { nonce: 1 }.into());
    });
}
