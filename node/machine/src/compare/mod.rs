//! Several records side by side, against one profile.

mod text;

use crate::{
    Error, Metric, Profile, Record, Report, Row, Rules, Verdict, units::compute_percent_change,
};
use serde::Serialize;

const MIB_PER_TIB: f64 = (1 << 20) as f64;

/// Several records, against one profile and each other.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// One for each record, in the order given.
    pub reports: Vec<Report>,
    /// The priced machines: by verdict, then cheapest first.
    pub costs: Vec<Cost>,
    /// For each record with an earlier one of the same machine.
    pub changes: Vec<Change>,
}

/// The cost of a fixed workload on one machine.
#[derive(Clone, Debug, Serialize)]
pub struct Cost {
    /// The machine's index in [`Comparison::reports`].
    pub report: usize,
    /// The value of `--price-per-hour`.
    pub price_per_hour: f64,
    /// The price of hashing a TiB on the threads of the parallel score.
    pub per_tib_hashed: f64,
}

/// The change in a machine between its first record and a later one.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// The first record's index in [`Comparison::reports`].
    pub earlier: usize,
    /// The later record's index.
    pub later: usize,
    /// A description of each regression.
    pub degraded: Vec<String>,
}

impl Comparison {
    /// `prices` is empty, or has each record's price per hour.
    pub fn new(
        profile: &Profile,
        records: &[Record],
        prices: &[f64],
        rules: Rules,
    ) -> Result<Self, Error> {
        let reports: Vec<Report> = records.iter().map(|r| Report::new(profile, r, rules)).collect();
        let change = |(later, record): (usize, &Record)| {
            let same_machine =
                records.iter().enumerate().filter(|(_, other)| other.name == record.name);
            let (earlier, _) = same_machine.min_by_key(|(_, other)| other.parse_timestamp())?;
            (earlier != later).then(|| Change {
                earlier,
                later,
                degraded: find_regressions(&reports[earlier], &reports[later]),
            })
        };
        let changes = records.iter().enumerate().filter_map(change).collect();
        Ok(Self { costs: rank_by_cost(&reports, prices)?, changes, reports })
    }
}

/// Matches by label, which differs if a metric was measured with other parameters.
fn find_same_row<'a>(report: &'a Report, row: &Row) -> Option<&'a Row> {
    report.rows.iter().find(|candidate| candidate.label == row.label)
}

fn rank_by_cost(reports: &[Report], prices: &[f64]) -> Result<Vec<Cost>, Error> {
    if !prices.is_empty() && prices.len() != reports.len() {
        return Err(Error::PriceCountMismatch {
            price_count: prices.len(),
            record_count: reports.len(),
        });
    }
    let mut costs = Vec::new();
    for (index, (report, &price_per_hour)) in reports.iter().zip(prices).enumerate() {
        let threads = reports[0].record.measured.hash_threads;
        let score = report.record.measured.get_comparable_score(Metric::Blake2Parallel, threads);
        let throughput =
            score.map(|score| score.median * threads as f64).filter(|throughput| *throughput > 0.0);
        let throughput = throughput
            .ok_or(Error::MissingHashScore { record_number: index + 1, thread_count: threads })?;
        let per_tib_hashed = price_per_hour * MIB_PER_TIB / throughput / 3600.0;
        costs.push(Cost { report: index, price_per_hour, per_tib_hashed });
    }
    let verdict = |cost: &Cost| reports[cost.report].verdict;
    costs.sort_by(|a, b| {
        verdict(a).cmp(&verdict(b)).then(a.per_tib_hashed.total_cmp(&b.per_tib_hashed))
    });
    Ok(costs)
}

/// A value has regressed if it decreased by more than the tolerance and the spreads are disjoint.
fn find_regressions(earlier: &Report, later: &Report) -> Vec<String> {
    let describe_regression = |before: &Row| {
        let after = find_same_row(later, before)?;
        let is_disjoint =
            before.score.zip(after.score).is_none_or(|(before, after)| after.high < before.low);
        let decrease = before
            .value
            .zip(after.value)
            .filter(|(b, a)| is_disjoint && *a < later.rules.compute_threshold(*b));
        let now_fails =
            before.verdict == Some(Verdict::Pass) && after.verdict == Some(Verdict::Fail);
        let change = match decrease {
            Some((before, after)) => format!("{:.0}%", compute_percent_change(after, before)),
            None if now_fails => "now fails".into(),
            None => return None,
        };
        Some(format!("{}: {} to {} ({change})", before.label, before.measured, after.measured))
    };
    earlier.rows.iter().filter_map(describe_regression).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Score, fixtures};

    fn create_record(name: &str, scores: &[(Metric, Score)]) -> Record {
        let mut record = Record { name: name.into(), ..fixtures::create_c5a_record() };
        record.measured.scores.extend(scores.iter().copied());
        record
    }

    fn compare_records(records: &[Record], prices: &[f64]) -> Result<Comparison, Error> {
        Comparison::new(&Profile::load("c5a.2xlarge").unwrap(), records, prices, Rules::default())
    }

    #[test]
    fn each_cell_has_its_verdict_and_its_distance_from_the_best() {
        let reads = |name, value| {
            create_record(name, &[(Metric::DiskReadIops, fixtures::create_constant_score(value))])
        };
        let text =
            compare_records(&[reads("a", 1000.0), reads("b", 4000.0)], &[]).unwrap().to_string();
        let line = text.lines().find(|line| line.starts_with("Disk job, reads")).unwrap();
        let cells: Vec<_> =
            line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect();
        assert_eq!(cells[1..], ["1,927 IOPS", "1,000 IOPS (-75%) FAIL", "4,000 IOPS (best) pass"]);
    }

    #[test]
    fn the_ranking_is_by_cost_of_work_among_machines_that_pass() {
        let records = [
            create_record(
                "cheap but failing",
                &[(Metric::DiskReadIops, fixtures::create_constant_score(10.0))],
            ),
            create_record("slow", &[]),
            create_record(
                "more expensive but faster",
                &[(Metric::Blake2Parallel, fixtures::create_constant_score(1024.0))],
            ),
        ];
        let costs = compare_records(&records, &[0.01, 1.0, 1.8]).unwrap().costs;
        assert_eq!(costs.iter().map(|cost| cost.report).collect::<Vec<_>>(), [2, 1, 0]);
        // 8 GiB/s hash a TiB in 128 s.
        assert!((costs[0].per_tib_hashed - 1.8 * 128.0 / 3600.0).abs() < 1e-12);
        assert!(
            compare_records(&records, &[1.0])
                .unwrap_err()
                .to_string()
                .contains("1 price for 3 records")
        );
    }

    #[test]
    fn only_a_significant_decrease_on_one_machine_is_a_regression() {
        let noisy = Score::from_rounds(&[300.0, 400.0, 700.0]);
        let mut later = create_record(
            "a",
            &[
                (Metric::MemoryCopy, fixtures::create_constant_score(2500.0)),
                (Metric::Blake2, noisy),
            ],
        );
        // Twenty minutes after the other, although its local time is earlier.
        later.recorded_at = "2021-05-13 20:00:01-04:00".into();
        let other = create_record("b", &[(Metric::Blake2, fixtures::create_constant_score(1.0))]);
        let changes =
            compare_records(&[later, other, create_record("a", &[])], &[]).unwrap().changes;
        let [Change { earlier: 2, later: 0, degraded }] = &changes[..] else {
            panic!("{changes:?}")
        };
        assert_eq!(degraded, &["Memory copy: 5,000 MiB/s to 2,500 MiB/s (-50%)"]);
    }
}
