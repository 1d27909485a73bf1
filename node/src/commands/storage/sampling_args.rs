//! The flags that control sampling and caching.

use weighbridge_model::limits::MAX_KEYS;
use weighbridge_storage::{MAX_SAMPLE_SIZE, Plan};
use weighbridge_workflows::constants::Rounds;

/// For `--sizes` and `--cold-cache`, where each key takes longer. It is enough for a p99.
const SMALL_SAMPLE_SIZE: usize = 10_000;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Mode {
    ImportBlock,
    ValidateBlock,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sampling")]
pub struct SamplingArgs {
    /// The number of keys to read and write, up to 1m [default: 100k; 10k with --sizes or --cold-cache]
    #[arg(long, value_name = "N", value_parser = parse_sample_size)]
    keys_limit: Option<usize>,

    /// The number of keys that share a proof, a root and a commit, as in one block [default: 1k]
    #[arg(long, value_name = "N", value_parser = parse_sample_size)]
    batch_size: Option<usize>,

    /// Seeds the generated accounts, the sample and the values written
    #[arg(long, value_name = "N", default_value_t = 0)]
    random_seed: u64,

    /// Sample the keys of child tries too
    #[arg(long)]
    include_child_trees: bool,

    /// With --include-child-trees, the maximum number of sampled keys from each child trie
    #[arg(long, value_name = "N", value_parser = parse_sample_size)]
    child_keys_limit: Option<usize>,

    /// Record no proof, as on a chain that is not a parachain
    #[arg(long)]
    disable_pov_recorder: bool,

    /// Evict the database from memory before each batch, as for a state larger than memory
    #[arg(long, conflicts_with = "enable_trie_cache")]
    cold_cache: bool,

    /// Share a trie cache between batches. For analysis: the weights do not cover uncached keys
    #[arg(long)]
    enable_trie_cache: bool,

    /// The size of --enable-trie-cache; 0 disables it
    #[arg(long, value_name = "BYTES", default_value_t = 64 << 20)]
    trie_cache_size: usize,

    #[arg(long, value_enum, default_value = "import-block", hide = true)]
    mode: Mode,

    #[arg(long, hide = true)]
    validate_block_rounds: Option<u32>,
}

impl SamplingArgs {
    pub fn is_validate_block_mode(&self) -> bool {
        self.mode == Mode::ValidateBlock
    }

    pub fn to_plan(&self, rounds: Rounds, is_size_series: bool) -> Plan {
        let default = Plan::default();
        let default_sample_size = if is_size_series || self.cold_cache {
            SMALL_SAMPLE_SIZE
        } else {
            default.max_sample_size
        };
        let has_trie_cache = self.enable_trie_cache && self.trie_cache_size > 0;
        Plan {
            seed: self.random_seed,
            max_sample_size: self.keys_limit.unwrap_or(default_sample_size),
            include_child_tries: self.include_child_trees,
            child_key_limit: self.child_keys_limit,
            batch_size: self.batch_size.unwrap_or(default.batch_size),
            record_proof: !self.disable_pov_recorder,
            cold_cache: self.cold_cache,
            trie_cache_bytes: has_trie_cache.then_some(self.trie_cache_size),
            warmup: rounds.warmup.unwrap_or(default.warmup),
            repeat: rounds.repeat.unwrap_or(default.repeat),
            ..default
        }
    }
}

/// Parses the size of a state.
pub fn parse_key_count(text: &str) -> Result<u64, String> {
    parse_count(text, MAX_KEYS)
}

fn parse_sample_size(text: &str) -> Result<usize, String> {
    parse_count(text, MAX_SAMPLE_SIZE).map(|count| count as usize)
}

fn parse_count(text: &str, max_count: u64) -> Result<u64, String> {
    let text = text.trim().to_lowercase().replace('_', "");
    let units = [("k", 1e3), ("m", 1e6), ("", 1.0)];
    let count = units.into_iter().find_map(|(suffix, unit)| {
        let count = text.strip_suffix(suffix)?.parse::<f64>().ok()? * unit;
        // A decimal fraction times its unit may differ from an integer by a rounding error.
        ((count - count.round()).abs() < 1e-6).then_some(count.round() as u64)
    });
    let count = count.filter(|count| (1..=max_count).contains(count));
    count.ok_or_else(|| {
        format!("expected an integer from 1 to {max_count}, such as 2500, 100k or 1m")
    })
}

#[cfg(test)]
mod tests {
    use super::parse_key_count;

    #[test]
    fn counts_take_a_suffix_and_have_a_limit() {
        let counts = ["1", " 100K", "1.1m", "10m", "2_500"].map(|it| parse_key_count(it).unwrap());
        assert_eq!(counts, [1, 100_000, 1_100_000, 10_000_000, 2_500]);
        for invalid in ["", "0", "-5", "1.5", "10000001", "11m", "1g", "k", "nan", "inf", "1e400"] {
            assert!(parse_key_count(invalid).is_err(), "{invalid}");
        }
    }
}
