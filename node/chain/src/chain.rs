//! Builds and executes blocks on top of genesis, using only the runtime's metadata.

use crate::{
    Error, Result,
    accounts::{compute_account_key, create_endowment, get_total_issuance_key},
    author::{Author, Block},
    calls::Call,
    inherents::{Header, create_inherent_data},
    metadata::Metadata,
    parachain::{Parachain, get_para_id_key},
    queries::{load_metadata, query_parachain},
    signer::{Scheme, Signer},
    timing::collect_uncontended_times,
};
use codec::Encode;
use sp_runtime::traits::Header as _;
use std::rc::Rc;
use weighbridge_engine::{BlockOptions, BlockRunner, ChainState, Genesis, Runtime, Trace};
use weighbridge_model::{Bytes, Nanos};
use weighbridge_state::Snapshot;
use weighbridge_support::{Classify, ErrorKind};

/// The settings that the runtime and its genesis do not determine.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChainOptions {
    /// Replaces the id in a parachain's genesis.
    pub para_id: Option<u32>,
    /// By default, the first that the runtime accepts.
    pub scheme: Option<Scheme>,
    /// Whether a parachain's blocks are built and executed with a proof recorder. Other chains'
    /// never are.
    pub record_proof: bool,
    /// The capacity in bytes of a trie cache that all executions share. By default there is none.
    pub trie_cache_size: Option<usize>,
}

/// A chain at genesis, with an account that can pay for transactions.
pub struct Chain<'a> {
    pub(crate) author: Author<'a>,
    parachain: Option<Parachain>,
    record_proof: bool,
}

impl<'a> Chain<'a> {
    /// Fails unless the runtime accepts a block with one signed remark.
    pub fn new(runtime: &'a Runtime, genesis: &Genesis, options: &ChainOptions) -> Result<Self> {
        let metadata = Rc::new(load_metadata(runtime)?);
        let mut state = genesis.get_state().clone();
        if let Some(id) = options.para_id {
            state = state.with_value(get_para_id_key(), id.encode());
        }
        let parachain = query_parachain(runtime, &metadata, &state)?;
        if parachain.is_none() && options.para_id.is_some() {
            return Err(Error::NotAParachain);
        }
        let record_proof = options.record_proof && parachain.is_some();
        let trie_cache_size = options.trie_cache_size.map(|size| size as u64);

        // A bare 64-byte signature can be of two schemes, so each is tried in a block.
        let schemes = options.scheme.as_ref().map_or(&Scheme::ALL[..], std::slice::from_ref);
        let (mut signer_error, mut block_error) = (None, None);
        for &scheme in schemes {
            let signer = match Signer::new(&metadata, scheme) {
                Ok(signer) => signer,
                Err(cause) => {
                    signer_error.get_or_insert(Error::UnsupportedScheme { scheme, cause });
                    continue;
                }
            };
            let state = endow_account(state.clone(), &metadata, &signer.account)?;
            let (root, empty_root) = (state.get_root(), Snapshot::default().get_root());
            let parent = Header::new(0, empty_root, root, Default::default(), Default::default());
            let author = Author {
                runtime,
                runner: BlockRunner::new(
                    runtime,
                    &state,
                    BlockOptions { record_proof, trie_cache_size },
                ),
                metadata: metadata.clone(),
                inherent_data: create_inherent_data(&parent, parachain),
                genesis_hash: parent.hash(),
                signer,
            };
            match author.build_block(&Call::create_empty_remark(), 1) {
                Ok(_) => return Ok(Self { author, parachain, record_proof }),
                Err(error) if error.get_kind() == ErrorKind::Execution => return Err(error),
                Err(error) => block_error.get_or_insert(error),
            };
        }
        Err(block_error.or(signer_error).expect("`schemes` is not empty"))
    }

    /// Its id, if it is a parachain.
    pub fn get_para_id(&self) -> Option<u32> {
        self.parachain.map(|parachain| parachain.id)
    }

    /// The runtime that executes its blocks.
    pub fn get_runtime(&self) -> &Runtime {
        self.author.runtime
    }

    /// Whether its blocks are built and executed with a proof recorder.
    pub fn is_recording_proofs(&self) -> bool {
        self.record_proof
    }

    /// The signature scheme of its transactions.
    pub fn get_scheme(&self) -> Scheme {
        self.author.signer.scheme
    }

    /// The names of its pallets, followed by those of its transaction extensions.
    pub fn list_pallets_and_extensions(&self) -> Vec<String> {
        let metadata = &self.author.metadata;
        let extensions = metadata.list_extension_names().map(String::from);
        metadata.list_pallets().map(String::from).chain(extensions).collect()
    }

    /// The calls of this runtime for which arguments can be generated.
    pub fn list_known_calls(&self) -> Vec<Call> {
        Call::list_known(&self.author.metadata)
    }

    /// The call with the SCALE encoding `bytes`.
    pub fn decode_call(&self, bytes: &[u8]) -> Result<Call> {
        Ok(Call::from_encoded(&self.author.metadata, bytes)?)
    }

    /// Builds a block of only inherents.
    pub fn build_empty_block(&self) -> Result<Block> {
        self.build_block(&Call::create_empty_remark(), 0)
    }

    /// Builds a block with as many transactions of `call` as succeed and fit, up to `max_count`.
    pub fn build_block(&self, call: &Call, max_count: u32) -> Result<Block> {
        self.author.build_block(call, max_count)
    }

    /// The times of `repeat` executions after `warmup` discarded ones, each with a new instance
    /// and a cold trie cache.
    pub fn time_block(&self, block: &Block, warmup: u32, repeat: u32) -> Result<Vec<Nanos>> {
        // The warm-ups are part of the first request, so that no pause follows them.
        let mut warmup = warmup as usize;
        collect_uncontended_times(repeat as usize, |count| {
            let mut samples = self.author.runner.time_block(&block.encoded, warmup + count)?;
            Ok(samples.split_off(std::mem::take(&mut warmup)))
        })
    }

    /// The work of one execution, on the instrumented copy of the runtime.
    pub fn trace_block(&self, block: &Block) -> Result<Trace> {
        Ok(self.author.runner.trace_block(&block.encoded)?)
    }

    /// The size of the storage proof of `block`, even on a chain that records none.
    pub fn measure_proof_size(&self, block: &Block) -> Result<Bytes> {
        Ok(self.author.runner.measure_proof_size(&block.encoded)?)
    }

    /// Whether the runtime charges a transaction's encoded length as proof size.
    pub fn is_length_charged(&self) -> Result<bool> {
        const LENGTH: usize = 1_000;
        let get_charge = |call: &Call| self.build_block(call, 1).map(|block| block.charged_proof.0);
        let long_remark = Call::create_remark(&self.author.metadata, LENGTH)?;
        Ok(get_charge(&long_remark)?.saturating_sub(get_charge(&Call::create_empty_remark())?)
            >= LENGTH as u64)
    }
}

/// `state`, with funds for `account` unless that account exists.
fn endow_account(state: ChainState, metadata: &Metadata, account: &[u8]) -> Result<ChainState> {
    if state.get_value(&compute_account_key(account)).is_some() {
        return Ok(state);
    }
    let total_issuance = state.get_value(&get_total_issuance_key());
    let entries =
        create_endowment(metadata, account, total_issuance.as_deref()).map_err(Error::Endow)?;
    Ok(entries.into_iter().fold(state, |state, (key, value)| state.with_value(key, value)))
}
