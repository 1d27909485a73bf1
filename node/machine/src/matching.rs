//! Checks that a host equals a profile or another host. Only then do its weights apply.

use crate::{
    Cpu, DEFAULT_TOLERANCE, Host, Measurements, Metric, Profile, measure,
    units::{format_value, pluralize_count},
};
use serde::{Deserialize, Serialize};
use std::fmt;

/// Whether a host is the same as a profile or another host, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Match {
    /// There are no differences.
    pub matches: bool,
    /// A description of each difference.
    pub differences: Vec<String>,
    /// A one-line summary. It has no measured values, so it is identical on every run.
    pub reason: String,
}

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

const SAME_CPU: &str = "the same CPU model and topology";

impl Host {
    /// Whether `other` has the same CPU model and topology.
    pub fn match_host(&self, other: &Host) -> Match {
        let (actual, other) = (&self.cpu, &other.cpu);
        let mut differences = Vec::from_iter(compare_model(actual, &other.model, &other.signature));
        differences.extend(compare_topology(
            actual,
            Some(other.cores.len()),
            Some(other.count_threads()),
        ));
        if actual.quota != other.quota {
            let quota = |cpu: &Cpu| cpu.quota.map_or("none".into(), format_value);
            differences.push(format!("the CPU quota is {}, not {}", quota(actual), quota(other)));
        }
        let reason = if differences.is_empty() { SAME_CPU.into() } else { differences.join("; ") };
        Match { matches: differences.is_empty(), differences, reason }
    }
}

impl Profile {
    /// Whether this machine, described by `host`, may measure weights for the profile.
    ///
    /// If the facts agree and the profile has processor scores or a clock, it measures those for
    /// about a second. It never tests a disk, which no pallet benchmark uses.
    pub fn match_this_host(&self, host: &Host) -> Match {
        let fact_match = self.match_measured(host, &Measurements::default(), DEFAULT_TOLERANCE);
        let is_quick = |metric: &Metric| !metric.is_disk() && !metric.is_sysbench();
        let needs_measuring =
            self.scores.keys().any(is_quick) || self.get_fallback_clock().is_some();
        if !fact_match.matches || !needs_measuring {
            return fact_match;
        }
        let measured = measure::measure_cpu_quickly(self.get_hash_thread_count(), &host.cpu);
        self.match_measured(host, &measured, DEFAULT_TOLERANCE)
    }

    /// The clock that replaces the processor scores, if the profile has neither of them.
    fn get_fallback_clock(&self) -> Option<f64> {
        let is_missing = |metric| !self.scores.contains_key(metric);
        self.cpu.ghz.filter(|_| [Metric::Blake2, Metric::Sr25519Verify].iter().all(is_missing))
    }

    pub(crate) fn match_measured(
        &self,
        host: &Host,
        measured: &Measurements,
        tolerance: f64,
    ) -> Match {
        let mut differences = self.compare_facts(&host.cpu);
        if differences.is_empty() && !measured.load.is_empty() {
            differences.push("it is under load, so its speed cannot be compared".into());
        }
        // After such a difference, differing scores would only obscure the cause.
        let is_comparable = differences.is_empty();
        let mut compared = false;
        for (metric, threshold) in &self.scores {
            let score = measured.get_comparable_score(*metric, self.get_hash_thread_count());
            let Some(score) = score.filter(|_| is_comparable) else { continue };
            compared = true;
            let allowed = threshold.value * tolerance / 100.0;
            let label = metric.format_label(self.get_hash_thread_count());
            if score.high < threshold.value - allowed {
                differences.push(format!("the score for \"{label}\" is over {tolerance}% lower"));
            } else if score.low > threshold.value + allowed {
                differences.push(format!("the score for \"{label}\" is over {tolerance}% higher"));
            }
        }
        // A higher clock is no difference: the profile's clock may exclude the boost.
        if let Some((clock, ghz)) = measured.clock.zip(self.get_fallback_clock())
            && is_comparable
            && clock.high < ghz * (1.0 - tolerance / 100.0)
        {
            differences.push(format!("the clock is over {tolerance}% lower"));
        }
        let reason = match (differences.is_empty(), compared) {
            (true, true) => {
                format!("matches {}: {SAME_CPU}, with scores within {tolerance}%", self.name)
            }
            (true, false) => format!("matches {}: {SAME_CPU}", self.name),
            (false, _) => format!("does not match {}: {}", self.name, differences.join("; ")),
        };
        Match { matches: differences.is_empty(), differences, reason }
    }

    pub(crate) fn has_same_model(&self, cpu: &Cpu) -> bool {
        let differs = |model: &String| compare_model(cpu, model, &self.cpu.signature);
        self.cpu.model.as_ref().is_some_and(|model| differs(model).is_none())
    }

    fn compare_facts(&self, cpu: &Cpu) -> Vec<String> {
        let Some(model) = &self.cpu.model else {
            return vec!["the profile names no CPU model".into()];
        };
        let mut differences = Vec::from_iter(compare_model(cpu, model, &self.cpu.signature));
        differences.extend(compare_topology(cpu, self.cpu.cores, self.cpu.threads));
        differences.extend(
            cpu.quota.map(|quota| format!("it has a CPU quota of {}", format_value(quota))),
        );
        differences
    }
}

fn compare_model(cpu: &Cpu, model: &str, signature: &Option<String>) -> Option<String> {
    if normalize_model(&cpu.model) != normalize_model(model) {
        return Some(format!("the CPU is {}, not {model}", cpu.model));
    }
    let (actual, other) = cpu.signature.as_ref().zip(signature.as_ref())?;
    (normalize_model(actual) != normalize_model(other))
        .then(|| format!("the {model} is {actual}, not {other}"))
}

/// Splits `model` into words, without those that vary with the firmware for one processor.
fn normalize_model(model: &str) -> Vec<String> {
    let name = model.to_lowercase().replace("(r)", " ").replace("(tm)", " ");
    let words = name.split('@').next().unwrap_or_default().split_whitespace();
    let is_significant =
        |word: &&str| !["cpu", "processor"].contains(word) && !word.ends_with("-core");
    words.filter(is_significant).map(String::from).collect()
}

fn compare_topology(cpu: &Cpu, cores: Option<usize>, threads: Option<usize>) -> Vec<String> {
    let differs = |(actual, expected, noun): (usize, Option<usize>, &str)| {
        let expected = expected.filter(|expected| *expected != actual)?;
        Some(format!("it has {}, not {expected}", pluralize_count(actual, noun)))
    };
    let counts = [(cpu.cores.len(), cores, "core"), (cpu.count_threads(), threads, "thread")];
    counts.into_iter().filter_map(differs).collect()
}

#[cfg(test)]
mod tests {
    use crate::{Measurements, Metric, Profile, Record, Verdict, fixtures};

    fn find_differences(change: impl FnOnce(&mut Record)) -> Vec<String> {
        fixtures::evaluate_c5a("c5a.2xlarge", change).matching.differences
    }

    #[test]
    fn the_baseline_matches_under_either_of_its_names() {
        let profile = Profile::load("c5a.2xlarge").unwrap();
        let mut host = fixtures::create_c5a_record().host;
        host.cpu.model = "AMD EPYC 7R32 48-Core Processor".into();
        let reason = profile.match_measured(&host, &Measurements::default(), 10.0).to_string();
        assert_eq!(reason, "matches c5a.2xlarge: the same CPU model and topology");
        assert!(host.match_host(&fixtures::create_c5a_record().host).matches);
    }

    #[test]
    fn a_better_machine_meets_a_profile_without_matching_it() {
        let larger = fixtures::evaluate_c5a("c5a.2xlarge", |r| r.host.cpu.cores.push(vec![8, 9]));
        assert_eq!(
            larger.matching.differences,
            ["it has 5 cores, not 4", "it has 10 threads, not 8"]
        );
        let faster = fixtures::evaluate_c5a("c5a.2xlarge", |record| {
            record
                .measured
                .scores
                .insert(Metric::DiskReadIops, fixtures::create_constant_score(2200.0));
        });
        assert_eq!(
            faster.matching.differences,
            [r#"the score for "Disk job, reads" is over 10% higher"#]
        );
        assert_eq!([larger.verdict, faster.verdict], [Verdict::Pass; 2]);
    }

    #[test]
    fn the_same_name_with_another_signature_does_not_match() {
        let found = find_differences(|r| r.host.cpu.signature = Some("family 25, model 1".into()));
        assert_eq!(found, ["the AMD EPYC 7R32 is family 25, model 1, not family 23, model 49"]);
    }

    #[test]
    fn a_throttled_or_loaded_host_does_not_match() {
        let clock = Some(fixtures::create_constant_score(2.0));
        assert_eq!(find_differences(|r| r.measured.clock = clock), ["the clock is over 10% lower"]);
        let differences = find_differences(|record| {
            record.measured.clock = clock;
            record.measured.load.push("other processes".into());
        });
        assert_eq!(differences, ["it is under load, so its speed cannot be compared"]);
    }

    #[test]
    fn a_cpu_quota_is_a_difference() {
        let (unlimited, mut limited) =
            (fixtures::create_c5a_record().host, fixtures::create_c5a_record().host);
        limited.cpu.quota = Some(2.5);
        assert_eq!(limited.match_host(&unlimited).to_string(), "the CPU quota is 2.5, not none");
    }
}
