//! A log with a cap on its entries and on their bytes.

use std::collections::VecDeque;

pub trait Kept {
    /// When the log is full, the oldest entry of the lowest rank goes first.
    fn rank(&self) -> u8;

    fn weight(&self) -> usize;

    /// Gives up the bulk of its weight, if it is still of use without.
    fn slim(&mut self) {}
}

pub struct Ring<T> {
    pub entries: VecDeque<T>,
    pub dropped: usize,
    most: usize,
    most_bytes: usize,
    /// At least the weight of the entries. It is counted afresh only when it passes the cap.
    bytes: usize,
}

impl<T: Kept> Ring<T> {
    pub fn new(most: usize, most_bytes: usize) -> Self {
        Self { entries: VecDeque::new(), dropped: 0, most, most_bytes, bytes: 0 }
    }

    pub fn push(&mut self, entry: T) {
        // Room is made first, so that the newest entry is kept whatever its rank.
        if self.entries.len() >= self.most {
            self.evict();
        }
        self.grew(entry.weight());
        self.entries.push_back(entry);
    }

    /// Takes note that an entry has grown, and makes room.
    pub fn grew(&mut self, by: usize) {
        self.bytes += by;
        if self.bytes <= self.most_bytes {
            return;
        }
        self.bytes = by + self.entries.iter().map(T::weight).sum::<usize>();
        let target = self.most_bytes - self.most_bytes / 8;
        let mut order: Vec<_> = self.entries.iter_mut().collect();
        order.sort_by_key(|entry| entry.rank());
        for entry in order {
            if self.bytes > target {
                let before = entry.weight();
                entry.slim();
                self.bytes -= before - entry.weight();
            }
        }
        while let Some(gone) = (self.bytes > target).then(|| self.evict()).flatten() {
            self.bytes -= gone.weight();
        }
    }

    fn evict(&mut self) -> Option<T> {
        // The newest tenth is spared, so that a log full of old errors still shows what has just happened.
        let old = self.entries.len() - self.entries.len() / 10;
        let (index, _) = self.entries.iter().take(old).enumerate().min_by_key(|(_, entry)| entry.rank())?;
        self.dropped += 1;
        self.entries.remove(index)
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.most, self.most_bytes);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    impl Kept for (u8, usize) {
        fn rank(&self) -> u8 {
            self.0
        }

        fn weight(&self) -> usize {
            self.1
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_flood_keeps_to_the_caps_and_spares_the_error(weights in prop::collection::vec(0..100usize, 0..200)) {
            let mut ring = Ring::new(20, 1000);
            ring.push((1, 10));
            weights.iter().for_each(|&weight| ring.push((0, weight)));
            prop_assert_eq!(ring.entries[0], (1, 10));
            prop_assert!(ring.entries.len() <= 20 && ring.entries.iter().map(Kept::weight).sum::<usize>() <= 1000);
            prop_assert_eq!(ring.entries.len() + ring.dropped, weights.len() + 1);
        }
    }
}
