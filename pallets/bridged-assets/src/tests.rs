use crate::{mock::*, Error, Event, Holdings, Message, Supply};
use bridge_primitives::Receiver;
use frame_support::{assert_noop, assert_ok};
use sp_core::H160;
use sp_runtime::ArithmeticError;

/// A deposit for account 2.
fn encode_deposit(amount: u128) -> Vec<u8> {
    let mut recipient = [0; 32];
    recipient[0] = 2;
    Message { token: TOKEN, recipient, amount }.to_abi()
}

/// The balances of accounts 1 and 2, and the total supply.
fn get_balances() -> [u128; 3] {
    [Holdings::<Test>::get(TOKEN, 1), Holdings::<Test>::get(TOKEN, 2), Supply::<Test>::get(TOKEN)]
}

#[test]
fn a_delivery_mints() {
    new_test_ext().execute_with(|| {
        assert_ok!(Assets::deliver(&encode_deposit(5)));
        assert_eq!(get_balances(), [100, 5, 105]);
        System::assert_last_event(Event::Minted { token: TOKEN, to: 2, amount: 5 }.into());
        assert_noop!(Assets::deliver(&encode_deposit(u128::MAX)), ArithmeticError::Overflow);
    });
}

#[test]
fn a_malformed_delivery_mints_nothing() {
    new_test_ext().execute_with(|| {
        let with_byte_set = |index: usize| {
            let mut payload = encode_deposit(5);
            payload[index] = 1;
            payload
        };
        let (short, long) =
            (encode_deposit(5)[..95].to_vec(), [encode_deposit(5), vec![0]].concat());
        // Bytes 11 and 79 are the last of the token's and of the amount's padding.
        for payload in [short, long, with_byte_set(11), with_byte_set(79)] {
            assert_noop!(Assets::deliver(&payload), Error::<Test>::MalformedMessage);
        }
    });
}

#[test]
fn a_transfer_keeps_the_supply_and_leaves_no_empty_entry() {
    new_test_ext().execute_with(|| {
        let transfer = |to, amount| Assets::transfer(RuntimeOrigin::signed(1), TOKEN, to, amount);
        assert_noop!(transfer(2, 0), Error::<Test>::ZeroAmount);
        assert_noop!(transfer(2, 101), Error::<Test>::InsufficientBalance);
        assert_ok!(transfer(1, 100));
        assert_ok!(transfer(2, 30));
        assert_eq!(get_balances(), [70, 30, 100]);
        assert_ok!(transfer(2, 70));
        assert!(!Holdings::<Test>::contains_key(TOKEN, 1));
    });
}

#[test]
fn sending_burns_and_queues_a_message() {
    new_test_ext().execute_with(|| {
        assert_ok!(Assets::send(RuntimeOrigin::signed(1), TOKEN, H160::repeat_byte(0xbb), 40));
        assert_eq!(get_balances(), [60, 0, 60]);
        let words: [&[u8]; 6] = [&[0; 12], &[0xaa; 20], &[0; 12], &[0xbb; 20], &[0; 31], &[40]];
        assert_eq!(Outbox::get(), [words.concat()]);
    });
}

#[test]
fn nothing_is_burnt_if_the_channel_rejects_the_message() {
    new_test_ext().execute_with(|| {
        ChannelOpen::set(&false);
        assert_noop!(Assets::send(RuntimeOrigin::signed(1), TOKEN, H160::zero(), 40), "closed");
    });
}
