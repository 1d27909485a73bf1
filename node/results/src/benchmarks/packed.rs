//! The stored form of a measurement.

use super::keys::{KeyTable, UNPACKED_LIMIT};
use crate::MeasurementError;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, mem::take};
use weighbridge_model::{Measurement, Nanos, Outcome, PointResult, Sample, limits::MAX_COMPONENTS};

/// A measurement whose samples and keys, which dominate its size, are stored compactly.
#[derive(Serialize, Deserialize)]
pub struct Packed {
    pub(super) measurement: Measurement,
    /// For each point and sample: the time, the contention probe time, and 1 if it is the first
    /// sample of its wasm instance.
    samples: Vec<Vec<(Nanos, Nanos, u8)>>,
    keys: KeyTable,
    /// Absent if no point has exempt keys.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    exempt_keys: Option<KeyTable>,
}

impl Packed {
    /// Packs `measurement` losslessly.
    pub fn new(mut measurement: Measurement) -> Self {
        let (mut samples, mut keys, mut exempt_keys) = (Vec::new(), Vec::new(), Vec::new());
        for point in get_points_mut(&mut measurement) {
            let as_tuple = |Sample { time, probe, first }| (time, probe, u8::from(first));
            samples.push(take(&mut point.samples).into_iter().map(as_tuple).collect());
            let counts = point.counts.as_mut();
            let taken = counts.map(|it| (take(&mut it.keys), take(&mut it.exempt_keys)));
            let (counted, exempt) = taken.unwrap_or_default();
            keys.push(counted);
            exempt_keys.push(exempt);
        }
        let has_exempt_keys = exempt_keys.iter().any(|keys| !keys.is_empty());
        let exempt_keys = has_exempt_keys.then(|| KeyTable::pack(exempt_keys));
        Self { measurement, samples, keys: KeyTable::pack(keys), exempt_keys }
    }

    /// Restores and validates the measurement.
    pub fn unpack(self) -> Result<Measurement, MeasurementError> {
        let mut budget = UNPACKED_LIMIT;
        self.unpack_within(&mut budget)
    }

    pub(super) fn unpack_within(self, budget: &mut usize) -> Result<Measurement, MeasurementError> {
        let Self { mut measurement, samples, keys, exempt_keys } = self;
        let keys = keys.unpack(budget)?;
        let points = get_points_mut(&mut measurement);
        let exempt_keys = match exempt_keys {
            Some(table) => table.unpack(budget)?,
            None => vec![Vec::new(); points.len()],
        };
        if [samples.len(), keys.len(), exempt_keys.len()] != [points.len(); 3] {
            return Err(MeasurementError::PointCountMismatch);
        }
        let keys = keys.into_iter().zip(exempt_keys);
        for ((point, samples), keys) in points.iter_mut().zip(samples).zip(keys) {
            let as_sample = |(time, probe, first)| Sample { time, probe, first: first != 0 };
            point.samples = samples.into_iter().map(as_sample).collect();
            if let Some(counts) = &mut point.counts {
                (counts.keys, counts.exempt_keys) = keys;
            }
        }
        check_ranges(&measurement)?;
        Ok(measurement)
    }
}

fn get_points_mut(measurement: &mut Measurement) -> &mut [PointResult] {
    match &mut measurement.outcome {
        Outcome::Measured(points) => points,
        _ => &mut [],
    }
}

/// Checks the preconditions of the fit.
fn check_ranges(measurement: &Measurement) -> Result<(), MeasurementError> {
    let components = &measurement.benchmark.components;
    if components.len() > MAX_COMPONENTS {
        return Err(MeasurementError::TooManyComponents { limit: MAX_COMPONENTS });
    }
    if components.iter().map(|c| &c.name).collect::<BTreeSet<_>>().len() < components.len() {
        return Err(MeasurementError::DuplicateComponent);
    }
    if let Some(component) = components.iter().find(|c| c.low > c.high) {
        return Err(MeasurementError::EmptyRange { component: component.name.clone() });
    }
    let points = measurement.get_points();
    if !points.is_sorted_by(|a, b| a.point < b.point) {
        return Err(MeasurementError::UnorderedPoints);
    }
    let is_in_range = |point: &[u32]| {
        point.len() == components.len()
            && components.iter().zip(point).all(|(c, value)| (c.low..=c.high).contains(value))
    };
    let mut all_points = (points.iter().map(|it| &it.point))
        .chain(measurement.overrides.iter().map(|it| &it.point))
        .chain(measurement.rejected_points.iter().map(|it| &it.point));
    match all_points.find(|point| !is_in_range(point)) {
        Some(point) => Err(MeasurementError::PointOutOfRange { point: point.clone() }),
        None => Ok(()),
    }
}
