//! Tokens over time: a B-tree that keeps each subtree's total.
//!
//! Adding a record in any order and summing any range both take logarithmic time.

use crate::time::instant::Instant;

const LEAF_CAPACITY: usize = 128;
const BRANCH_CAPACITY: usize = 32;
/// Leaves grow in small steps, since doubling would leave a third of the ledger empty.
const LEAF_GROWTH: usize = 16;

#[derive(Clone, Copy, Debug)]
struct Point {
    at: Instant,
    tokens: u64,
}

#[derive(Debug)]
pub(super) struct Timeline {
    first: Instant,
    total: u128,
    body: Body,
}

#[derive(Debug)]
enum Body {
    Leaf(Vec<Point>),
    Branch(Vec<Timeline>),
}

impl Default for Timeline {
    fn default() -> Self {
        Self::of(Body::Leaf(Vec::new()))
    }
}

impl Timeline {
    pub(super) fn is_empty(&self) -> bool {
        self.first == Instant::END
    }

    pub(super) fn add(&mut self, at: Instant, tokens: u64) {
        if let Some(later_half) = self.insert(Point { at, tokens }) {
            *self = Self::of(Body::Branch(vec![std::mem::take(self), later_half]));
        }
    }

    pub(super) fn total_before(&self, end: Instant) -> u128 {
        if end == Instant::END {
            return self.total;
        }
        match &self.body {
            Body::Leaf(points) => total_of(points.iter().take_while(|point| point.at < end)),
            Body::Branch(children) => {
                let begun = children.partition_point(|child| child.first < end);
                children.get(..begun).and_then(<[_]>::split_last).map_or(0, |(last, whole)| {
                    whole.iter().map(|child| child.total).sum::<u128>() + last.total_before(end)
                })
            }
        }
    }

    /// Returns how many records went.
    pub(super) fn drop_before(&mut self, end: Instant) -> usize {
        if self.first >= end {
            return 0;
        }
        let dropped = match &mut self.body {
            Body::Leaf(points) => {
                points.drain(..points.partition_point(|point| point.at < end)).count()
            }
            Body::Branch(children) => {
                let dropped = children.iter_mut().map(|child| child.drop_before(end)).sum();
                children.retain(|child| !child.is_empty());
                if children.len() <= 1 {
                    self.body = children.pop().unwrap_or_default().body;
                }
                dropped
            }
        };
        self.summarize();
        dropped
    }

    fn of(body: Body) -> Self {
        let mut node = Self { first: Instant::END, total: 0, body };
        node.summarize();
        node
    }

    fn summarize(&mut self) {
        let (first, total) = match &self.body {
            Body::Leaf(points) => (points.first().map(|point| point.at), total_of(points.iter())),
            Body::Branch(children) => (
                children.first().map(|child| child.first),
                children.iter().map(|child| child.total).sum(),
            ),
        };
        self.first = first.unwrap_or(Instant::END);
        self.total = total;
    }

    /// Returns this node's later half if it had to split.
    fn insert(&mut self, point: Point) -> Option<Self> {
        self.first = self.first.min(point.at);
        self.total += u128::from(point.tokens);
        let later_half = match &mut self.body {
            Body::Leaf(points) => {
                if points.len() == points.capacity() {
                    points.reserve_exact(points.len().clamp(1, LEAF_GROWTH));
                }
                points.insert(position(points, |other| other.at <= point.at), point);
                Body::Leaf(split_if_full(points, LEAF_CAPACITY)?)
            }
            Body::Branch(children) => {
                let index = position(children, |child| child.first <= point.at).saturating_sub(1);
                let sibling = children.get_mut(index)?.insert(point)?;
                children.insert(index + 1, sibling);
                Body::Branch(split_if_full(children, BRANCH_CAPACITY)?)
            }
        };
        self.summarize();
        Some(Self::of(later_half))
    }
}

/// A binary search that tries the end first, where records in time order belong.
fn position<T>(items: &[T], is_earlier: impl Fn(&T) -> bool) -> usize {
    if items.last().is_some_and(&is_earlier) {
        items.len()
    } else {
        items.partition_point(is_earlier)
    }
}

fn split_if_full<T>(items: &mut Vec<T>, capacity: usize) -> Option<Vec<T>> {
    (items.len() >= capacity).then(|| {
        let later_half = items.split_off(capacity / 2);
        items.shrink_to_fit();
        later_half
    })
}

fn total_of<'a>(points: impl Iterator<Item = &'a Point>) -> u128 {
    // A leaf's 128 records of under 2^55 tokens each fit in 64 bits.
    points.map(|point| point.tokens).sum::<u64>().into()
}
