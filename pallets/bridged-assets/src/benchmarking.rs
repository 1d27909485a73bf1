//! The worst case of each operation: every entry that it reads exists, and no caller is whitelisted.

use super::*;
use bridge_primitives::Receiver;
use codec::Decode;
use frame_benchmarking::v2::*;
use frame_system::RawOrigin;
use sp_core::H160;

const TOKEN: H160 = H160::repeat_byte(0xbe);
const AMOUNT: u128 = 1_000_000;

/// An account that holds `AMOUNT`, with the 32 bytes that name it in a message.
fn holder<T: Config>(byte: u8) -> Result<(T::AccountId, [u8; 32]), BenchmarkError> {
    let bytes = [byte; 32];
    let who = T::AccountId::decode(&mut &bytes[..]).map_err(|_| "accounts must fit 32 bytes")?;
    Pallet::<T>::mint(TOKEN, &who, AMOUNT)?;
    Ok((who, bytes))
}

#[benchmarks]
mod benchmarks {
    use super::*;

    /// The sender transfers its entire balance, so its entry is deleted.
    #[benchmark]
    fn transfer() -> Result<(), BenchmarkError> {
        let (from, _) = holder::<T>(1)?;
        let (to, _) = holder::<T>(2)?;

        #[extrinsic_call]
        _(RawOrigin::Signed(from.clone()), TOKEN, to.clone(), AMOUNT);

        assert!(!Holdings::<T>::contains_key(TOKEN, &from));
        assert_eq!(Holdings::<T>::get(TOKEN, &to), 2 * AMOUNT);
        Ok(())
    }

    /// The sender's entry is deleted, and the channel is already in use.
    #[benchmark]
    fn send() -> Result<(), BenchmarkError> {
        let (from, _) = holder::<T>(1)?;
        let to = H160::repeat_byte(3);
        Pallet::<T>::send(RawOrigin::Signed(from.clone()).into(), TOKEN, to, 1)?;

        #[extrinsic_call]
        _(RawOrigin::Signed(from.clone()), TOKEN, to, AMOUNT - 1);

        assert!(!Holdings::<T>::contains_key(TOKEN, &from));
        assert_eq!(Supply::<T>::get(TOKEN), 0);
        Ok(())
    }

    /// A deposit for an account that already holds the token.
    #[benchmark]
    fn deliver() -> Result<(), BenchmarkError> {
        let (to, recipient) = holder::<T>(1)?;
        let payload = Message { token: TOKEN, recipient, amount: AMOUNT }.to_abi();

        #[block]
        {
            Pallet::<T>::deliver(&payload)?;
        }

        assert_eq!(Holdings::<T>::get(TOKEN, &to), 2 * AMOUNT);
        assert_eq!(Supply::<T>::get(TOKEN), 2 * AMOUNT);
        Ok(())
    }

    impl_benchmark_test_suite!(Pallet, crate::mock::new_test_ext(), crate::mock::Test);
}
