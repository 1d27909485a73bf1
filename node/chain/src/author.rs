//! Builds a block as a node does, with one runtime call for each extrinsic.

use crate::{
    Error, Result,
    calls::Call,
    exhaustion::{EXHAUSTED, Resource, find_exhausted_resources, read_block_weight},
    inherents::{Header, InherentData},
    limits::Limit,
    metadata::Metadata,
    signer::{Signer, SigningContext},
};
use codec::Encode;
use sp_core::H256;
use sp_runtime::traits::Header as _;
use std::rc::Rc;
use weighbridge_engine::{BlockBuilder, BlockRunner, EncodedBlock, Runtime};
use weighbridge_model::{Bytes, Picos};

/// Transactions go to the worker in batches that double up to this size. Small first batches
/// avoid signing many large transactions of which few fit.
const MAX_BATCH_SIZE: u32 = 64;

/// A valid block 1.
pub struct Block {
    pub(crate) encoded: EncodedBlock,
    /// The number of its extrinsics that are not inherents.
    pub transaction_count: u32,
    /// Their total encoded length.
    pub transactions_length: Bytes,
    /// Why it has no more of them.
    pub stop_reason: StopReason,
    /// The size of the proof of its reads; zero if none was recorded.
    pub proof_size: Bytes,
    /// The time in its `System::BlockWeight`: the total charge, after refunds.
    pub charged_time: Picos,
    /// The proof size in its `System::BlockWeight`.
    pub charged_proof: Bytes,
}

/// Why a block has no more transactions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StopReason {
    /// It has the requested number.
    MaxCount,
    /// The next would exceed the limit of each of these; none if the runtime has another limit.
    Full(Vec<Resource>),
    /// The next would fail, with this error.
    Rejected(String),
}

impl StopReason {
    fn into_error(self) -> Error {
        match self {
            Self::Rejected(runtime_error) => Error::ExtrinsicFailed { runtime_error },
            _ => Error::ExtrinsicTooHeavy,
        }
    }
}

/// The inputs of block 1.
pub(crate) struct Author<'a> {
    pub runtime: &'a Runtime,
    pub runner: BlockRunner<'a>,
    pub metadata: Rc<Metadata>,
    pub inherent_data: InherentData,
    pub genesis_hash: H256,
    pub signer: Signer,
}

/// The header that block 1 is initialized with.
pub(crate) fn create_initial_header(parent_hash: H256) -> Header {
    Header::new(1, Default::default(), Default::default(), parent_hash, Default::default())
}

impl Author<'_> {
    /// Builds a block with up to `max_count` transactions of `call`.
    pub fn build_block(&self, call: &Call, max_count: u32) -> Result<Block> {
        let mut builder = self.runner.open_block()?;
        builder
            .call::<()>("Core_initialize_block", create_initial_header(self.genesis_hash))
            .map_err(Error::InitializeBlock)?;
        let inherents = self.apply_inherents(&mut builder)?;
        let (transactions, end) =
            self.apply_transactions(&mut builder, call, max_count).map_err(|cause| {
                Error::ApplyTransaction { call: call.to_string(), cause: cause.into() }
            })?;
        let header: Header =
            builder.call("BlockBuilder_finalize_block", ()).map_err(Error::FinalizeBlock)?;

        let classes = read_block_weight(&mut builder)?;
        let sum_classes = |dimension: fn(&Limit) -> u64| {
            classes.iter().map(dimension).fold(0, u64::saturating_add)
        };
        let length: usize = transactions.iter().map(Encode::encoded_size).sum();
        Ok(Block {
            transaction_count: transactions.len() as u32,
            transactions_length: Bytes(length as u64),
            encoded: EncodedBlock {
                header: header.encode(),
                extrinsics: inherents.into_iter().chain(transactions).collect(),
            },
            stop_reason: end,
            proof_size: builder.close_block()?,
            charged_time: Picos(sum_classes(|class| class.time)),
            charged_proof: Bytes(sum_classes(|class| class.proof)),
        })
    }

    /// Returns the number of `extrinsics` applied and, unless that is all, why the next failed.
    fn apply_extrinsics(
        &self,
        builder: &mut BlockBuilder,
        extrinsics: &[Vec<u8>],
    ) -> Result<(usize, Option<StopReason>)> {
        let (count, result) = builder.apply_extrinsics(extrinsics)?;
        let count = count as usize;
        let end = match result {
            Ok(Ok(())) => None,
            Ok(Err(error)) => {
                Some(StopReason::Rejected(self.metadata.format_dispatch_error(error)))
            }
            Err(EXHAUSTED) => {
                Some(StopReason::Full(find_exhausted_resources(builder, &extrinsics[count])?))
            }
            Err(error) => Some(StopReason::Rejected(format!("{error:?}"))),
        };
        Ok((count, end))
    }

    fn apply_inherents(&self, builder: &mut BlockBuilder) -> Result<Vec<Vec<u8>>> {
        let inherents: Vec<Vec<u8>> = builder
            .query("BlockBuilder_inherent_extrinsics", &self.inherent_data)
            .map_err(Error::CreateInherents)?;
        for inherent in &inherents {
            let cause = match self.apply_extrinsics(builder, std::slice::from_ref(inherent)) {
                Ok((_, None)) => continue,
                Ok((_, Some(end))) => end.into_error(),
                Err(error) => error,
            };
            // The call follows the format byte.
            let name = inherent.get(1..).and_then(|call| self.metadata.find_call_name(call));
            let (pallet, name) = name.unwrap_or_default();
            return Err(Error::ApplyInherent { pallet, name, cause: cause.into() });
        }
        Ok(inherents)
    }

    fn apply_transactions(
        &self,
        builder: &mut BlockBuilder,
        call: &Call,
        max_count: u32,
    ) -> Result<(Vec<Vec<u8>>, StopReason)> {
        let Self { metadata, signer, runtime, genesis_hash, .. } = self;
        let context = SigningContext {
            metadata,
            version: runtime.get_version(),
            genesis_hash: *genesis_hash,
        };
        let create_transaction = |nonce| {
            let encoded = call.encode(metadata, signer.account.len(), nonce)?;
            signer.sign_transaction(&context, &encoded, nonce)
        };
        let mut transactions = Vec::new();
        while let first_nonce = transactions.len() as u32
            && first_nonce < max_count
        {
            let nonces =
                (first_nonce..max_count).take(first_nonce.clamp(1, MAX_BATCH_SIZE) as usize);
            let batch: Vec<_> = nonces.map(create_transaction).collect::<Result<_, _>>()?;
            let (count, end) = self.apply_extrinsics(builder, &batch)?;
            transactions.extend(batch.into_iter().take(count));
            match end {
                Some(end) if transactions.is_empty() => return Err(end.into_error()),
                Some(end) => return Ok((transactions, end)),
                None => {}
            }
        }
        Ok((transactions, StopReason::MaxCount))
    }
}
