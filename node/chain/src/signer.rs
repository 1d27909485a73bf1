//! Signs transactions with `//Alice`, using the runtime's address and signature types.

use crate::{
    MetadataError, accounts::get_account_length, metadata::Metadata, metadata_error::Result,
};
use scale_value::Value;
use sp_core::{H256, Pair, ecdsa, ed25519, sr25519};
use sp_crypto_hashing::{blake2_256, keccak_256};
use sp_version::RuntimeVersion;

/// The first byte of an extrinsic of version 4 that has the signature bit set.
pub(crate) const SIGNED_PREFIX: u8 = 0x84;
/// A longer payload is hashed before it is signed.
const MAX_UNHASHED_PAYLOAD_BYTES: usize = 256;
pub(crate) const ETHEREUM_ADDRESS_BYTES: usize = 20;

/// A signature scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// Schnorr signatures on Ristretto.
    Sr25519,
    /// Edwards signatures.
    Ed25519,
    /// ECDSA over Keccak, by an Ethereum address.
    Ethereum,
    /// ECDSA over BLAKE2.
    Ecdsa,
}

impl Scheme {
    /// Every scheme, in order of preference.
    pub const ALL: [Self; 4] = [Self::Sr25519, Self::Ed25519, Self::Ethereum, Self::Ecdsa];

    /// The name on the command line.
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Sr25519 => "sr25519",
            Self::Ed25519 => "ed25519",
            Self::Ethereum => "ethereum",
            Self::Ecdsa => "ecdsa",
        }
    }

    /// The names of its variant in signature enums such as `MultiSignature`.
    fn get_variant_names(self) -> &'static [&'static str] {
        match self {
            Self::Sr25519 => &["Sr25519"],
            Self::Ed25519 => &["Ed25519"],
            Self::Ethereum => &["Eth", "Ethereum", "Ecdsa"],
            Self::Ecdsa => &["Ecdsa"],
        }
    }
}

type SignFunction = Box<dyn Fn(&[u8]) -> Vec<u8>>;

/// The key of `//Alice` in one scheme, with its encodings in one runtime.
pub struct Signer {
    /// The scheme of the key.
    pub scheme: Scheme,
    /// The encoded `AccountId`.
    pub account: Vec<u8>,
    address: Vec<u8>,
    /// The variant index that precedes the signature bytes; empty unless the type is an enum.
    signature_prefix: Vec<u8>,
    sign_payload: SignFunction,
}

fn derive_alice_pair<P: Pair>() -> P {
    P::from_string("//Alice", None).expect("`//Alice` is a valid secret URI")
}

/// The account id of `//Alice` and the function that signs with its key.
fn derive_account(scheme: Scheme, account_length: usize) -> (Vec<u8>, SignFunction) {
    fn derive_public_key<P: Pair<Signature: AsRef<[u8]>> + 'static>() -> (Vec<u8>, SignFunction) {
        let pair: P = derive_alice_pair();
        let public = AsRef::<[u8]>::as_ref(&pair.public()).to_vec();
        (public, Box::new(move |message| AsRef::<[u8]>::as_ref(&pair.sign(message)).to_vec()))
    }
    match scheme {
        Scheme::Sr25519 => derive_public_key::<sr25519::Pair>(),
        Scheme::Ed25519 => derive_public_key::<ed25519::Pair>(),
        Scheme::Ecdsa => {
            let (public, sign) = derive_public_key::<ecdsa::Pair>();
            (if public.len() == account_length { public } else { blake2_256(&public).into() }, sign)
        }
        Scheme::Ethereum => {
            let pair: ecdsa::Pair = derive_alice_pair();
            let address = if account_length == ETHEREUM_ADDRESS_BYTES {
                // The address is the hash of the uncompressed key, which only recovery returns.
                let signature = pair.sign_prehashed(&[1; 32]).0;
                let public = sp_io::crypto::secp256k1_ecdsa_recover(&signature, &[1; 32]);
                keccak_256(&public.ok().expect("the signature is valid"))[12..].to_vec()
            } else {
                // `MultiSigner::Eth` hashes the compressed key instead, and pads the address.
                [&keccak_256(&pair.public().0)[12..], &[0xee; 12]].concat()
            };
            (address, Box::new(move |message| pair.sign_prehashed(&keccak_256(message)).0.into()))
        }
    }
}

impl Signer {
    /// Fails if the runtime's account type or signature type does not support `scheme`.
    pub fn new(metadata: &Metadata, scheme: Scheme) -> Result<Self> {
        let expected = get_account_length(metadata)?;
        let (account, sign_payload) = derive_account(scheme, expected);
        if account.len() != expected {
            return Err(MetadataError::AccountLength { expected, actual: account.len() });
        }
        let types = metadata.get_signature_types()?;
        let address = metadata
            .encode_value(types.address_id, Some(&Value::from_bytes(&account)))
            .map_err(|cause| MetadataError::Value { type_name: "Address", cause })?;

        let signature = sign_payload(&[]);
        let bytes = Value::from_bytes(&signature);
        let mut signature_prefix = (scheme.get_variant_names().iter())
            .map(|&name| Value::unnamed_variant(name, [bytes.clone()]))
            .chain([bytes.clone()])
            .find_map(|candidate| metadata.encode_value(types.signature_id, Some(&candidate)).ok())
            .ok_or(MetadataError::UnsupportedSignature { length: signature.len() })?;
        signature_prefix.truncate(signature_prefix.len().saturating_sub(signature.len()));
        Ok(Self { scheme, account, address, signature_prefix, sign_payload })
    }

    /// An immortal transaction without a tip, and without the length prefix.
    ///
    /// `frame-decode`'s encoder is not used because it does not accept an encoded `call`.
    pub fn sign_transaction(
        &self,
        context: &SigningContext,
        call: &[u8],
        nonce: u32,
    ) -> Result<Vec<u8>> {
        let (explicit, implicit) = context.encode_extensions(nonce)?;
        let mut payload = [call, &explicit, &implicit].concat();
        if payload.len() > MAX_UNHASHED_PAYLOAD_BYTES {
            payload = blake2_256(&payload).into();
        }
        let signature = [&self.signature_prefix[..], &(self.sign_payload)(&payload)].concat();
        Ok([&[SIGNED_PREFIX][..], &self.address, &signature, &explicit, call].concat())
    }
}

/// The values that bind a signature to one chain.
pub struct SigningContext<'a> {
    /// Defines the transaction extensions.
    pub metadata: &'a Metadata,
    /// Provides the specification version and the transaction version.
    pub version: &'a RuntimeVersion,
    /// The hash of block 0.
    pub genesis_hash: H256,
}

impl SigningContext<'_> {
    /// The explicit data, which is in the transaction, and the implicit data, which is only signed.
    fn encode_extensions(&self, nonce: u32) -> Result<(Vec<u8>, Vec<u8>)> {
        let (mut explicit, mut implicit) = (Vec::new(), Vec::new());
        for extension in self.metadata.list_extensions()? {
            let name = &*extension.name;
            let explicit_value = (name == "CheckNonce").then(|| Value::u128(nonce.into()));
            let implicit_value = match name {
                "CheckSpecVersion" => Some(Value::u128(self.version.spec_version.into())),
                "CheckTxVersion" => Some(Value::u128(self.version.transaction_version.into())),
                "CheckGenesis" | "CheckMortality" | "CheckEra" => {
                    Some(Value::from_bytes(self.genesis_hash))
                }
                _ => None,
            };
            let encode_data = |type_id, value: &Option<Value>| {
                let encoded = self.metadata.encode_value(type_id, value.as_ref());
                encoded.map_err(|cause| MetadataError::Extension { name: name.into(), cause })
            };
            explicit.extend(encode_data(extension.id, &explicit_value)?);
            let bytes = encode_data(extension.implicit_id, &implicit_value)?;
            // A one-byte default is `None`. A longer one is unlikely to be the runtime's value.
            if implicit_value.is_none() && bytes.len() > 1 {
                let (name, length) = (name.into(), bytes.len());
                return Err(MetadataError::UnknownImplicitData { name, length });
            }
            implicit.extend(bytes);
        }
        Ok((explicit, implicit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::RuntimeFixture;
    use scale_info::meta_type;
    use sp_core::H160;

    /// A runtime with Ethereum accounts, and one extension with implicit data of type `Implicit`.
    fn create_ethereum_metadata<Implicit: scale_info::TypeInfo + 'static>() -> Metadata {
        let mut fixture = RuntimeFixture::new::<H160, H160, ecdsa::Signature>();
        fixture.extensions = vec![("CheckSecret", meta_type::<()>(), meta_type::<Implicit>())];
        fixture.to_metadata(14)
    }

    fn sign_call(metadata: &Metadata) -> Result<Vec<u8>> {
        let context =
            SigningContext { metadata, version: &Default::default(), genesis_hash: H256::zero() };
        Signer::new(metadata, Scheme::Ethereum)?.sign_transaction(&context, b"call", 0)
    }

    #[test]
    fn accounts_of_20_bytes_accept_only_an_ethereum_key() {
        let metadata = create_ethereum_metadata::<()>();
        for scheme in [Scheme::Sr25519, Scheme::Ed25519, Scheme::Ecdsa] {
            assert!(Signer::new(&metadata, scheme).is_err(), "{scheme:?}");
        }
        let transaction = sign_call(&metadata).unwrap();
        let signature = transaction[21..86].try_into().unwrap();
        let key = sp_io::crypto::secp256k1_ecdsa_recover(signature, &keccak_256(b"call"));
        assert_eq!(transaction[1..21], keccak_256(&key.ok().unwrap())[12..]);
        assert_eq!(&transaction[86..], b"call");
    }

    #[test]
    fn the_error_names_an_extension_with_unknown_implicit_data() {
        let error = sign_call(&create_ethereum_metadata::<H256>()).unwrap_err().to_string();
        assert!(error.contains("\"CheckSecret\""), "{error}");
    }
}
