use crate::{mock::*, recover, signing::sign, Error, Event, Position, Signature};
use bridge_primitives::leaf;
use frame_support::{assert_noop, assert_ok, BoundedVec};
use sp_core::{ecdsa, hex2array, Pair, H160, H256};
use sp_runtime::{traits::Keccak256, DispatchError, DispatchResult};

const BATCH: [&[u8]; 3] = [b"first", b"bad", b"third"];

/// The arguments of a relay call, which tests modify.
#[derive(Clone)]
struct Relay {
    nonce: u64,
    payload: Vec<u8>,
    position: Position,
    path: Vec<H256>,
    signatures: Vec<Signature>,
}

impl Relay {
    /// A message of `BATCH`, signed by two of the committee.
    fn from_index(index: u32) -> Self {
        let leaves: Vec<_> = (1..).zip(BATCH).map(|(nonce, bytes)| leaf(nonce, bytes)).collect();
        let proof = binary_merkle_tree::merkle_proof::<Keccak256, _, _>(leaves, index);
        Self {
            nonce: u64::from(index) + 1,
            payload: BATCH[index as usize].to_vec(),
            position: Position { root: proof.root, leaves: proof.number_of_leaves, index },
            path: proof.proof,
            signatures: sign(2, &Channel::digest(proof.root)).1,
        }
    }

    fn submit(self) -> DispatchResult {
        Channel::submit(
            RuntimeOrigin::signed(1),
            self.nonce,
            BoundedVec::truncate_from(self.payload),
            self.position,
            BoundedVec::truncate_from(self.path),
            BoundedVec::truncate_from(self.signatures),
        )
    }
}

fn set_committee(signers: Vec<H160>, threshold: u32) -> DispatchResult {
    Channel::set_committee(RuntimeOrigin::root(), BoundedVec::truncate_from(signers), threshold)
}

/// Runs `test` on a channel where two of three must sign.
fn with_open_channel(test: impl FnOnce()) {
    new_test_ext().execute_with(|| {
        assert_ok!(set_committee(sign(3, &[1; 32]).0, 2));
        test();
    });
}

#[test]
fn recovers_the_address_that_ethereum_gives_a_key() {
    let mut secret = [0; 32];
    secret[31] = 1;
    let signature = ecdsa::Pair::from_seed(&secret).sign_prehashed(&[3; 32]);
    let address = H160(hex2array!("7e5f4552091a69125d5dfcb7b8c2659029395bdf"));
    assert_eq!(recover(&signature.0, &[3; 32]), Some(address));
}

#[test]
fn delivers_each_message_once_and_in_order() {
    with_open_channel(|| {
        assert_noop!(Relay::from_index(1).submit(), Error::<Test>::WrongNonce);
        assert_ok!(Relay::from_index(0).submit());
        assert_eq!(Inbox::get_latest_payload().unwrap(), b"first");
        System::assert_last_event(Event::Delivered { nonce: 1, result: Ok(()) }.into());
        assert_noop!(Relay::from_index(0).submit(), Error::<Test>::WrongNonce);
    });
}

#[test]
fn a_rejected_message_is_rolled_back_and_does_not_block_the_channel() {
    with_open_channel(|| {
        assert_ok!(Relay::from_index(0).submit());
        assert_ok!(Relay::from_index(1).submit());
        assert_eq!(Inbox::get_latest_payload().unwrap(), b"first");
        assert_ok!(Relay::from_index(2).submit());
        assert_eq!(Inbox::get_latest_payload().unwrap(), b"third");
    });
}

#[test]
fn rejects_messages_that_the_committee_did_not_sign() {
    with_open_channel(|| {
        let honest = Relay::from_index(0);
        let root = honest.position.root;
        let check = |tamper: &dyn Fn(&mut Relay), error: Error<Test>| {
            let mut relay = honest.clone();
            tamper(&mut relay);
            assert_noop!(relay.submit(), error);
        };
        check(&|relay| relay.payload.push(0), Error::WrongPath);
        check(&|relay| relay.path.reverse(), Error::WrongPath);
        check(&|relay| relay.signatures.truncate(1), Error::TooFewSignatures);
        check(&|relay| relay.signatures[1] = relay.signatures[0], Error::SignersOutOfOrder);
        check(&|relay| relay.signatures[1] = [0; 65], Error::WrongSignature);
        // Signed without the channel's identity.
        check(&|relay| relay.signatures = sign(2, &root.0).1, Error::WrongSignature);
        // The fourth signer is not on the committee.
        check(&|relay| relay.signatures = sign(4, &Channel::digest(root)).1, Error::WrongSignature);
    });
}

#[test]
fn is_closed_until_root_sets_a_valid_committee() {
    new_test_ext().execute_with(|| {
        let [low, high] = [H160::repeat_byte(1), H160::repeat_byte(2)];
        assert_noop!(set_committee(vec![low, high], 0), Error::<Test>::WrongThreshold);
        assert_noop!(set_committee(vec![low, high], 3), Error::<Test>::WrongThreshold);
        assert_noop!(set_committee(vec![high, low], 1), Error::<Test>::SignersOutOfOrder);
        assert_noop!(set_committee(vec![low, low], 1), Error::<Test>::SignersOutOfOrder);
        assert_noop!(
            Channel::set_committee(RuntimeOrigin::signed(1), Default::default(), 1),
            DispatchError::BadOrigin
        );
        assert_noop!(Relay::from_index(0).submit(), Error::<Test>::Closed);
    });
}
