//! Usage over time: a B-tree that keeps each subtree's total.
//!
//! Adding a record in any order and summing any range both take logarithmic time.

use crate::quota::count::Count;
use crate::time::instant::Instant;

const LEAF_CAPACITY: usize = 128;
const BRANCH_CAPACITY: usize = 32;
/// Leaves grow in small steps, since doubling would leave a third of the ledger empty.
const LEAF_GROWTH: usize = 16;

/// What is kept of one record, besides its time.
pub(super) trait Weight: Copy {
    fn count(self) -> Count;
}

#[derive(Clone, Copy, Debug)]
struct Point<W> {
    at: Instant,
    weight: W,
}

#[derive(Debug)]
pub(super) struct Timeline<W> {
    first: Instant,
    total: Count,
    body: Body<W>,
}

#[derive(Debug)]
enum Body<W> {
    Leaf(Vec<Point<W>>),
    Branch(Vec<Timeline<W>>),
}

impl<W: Weight> Default for Timeline<W> {
    fn default() -> Self {
        Self::of(Body::Leaf(Vec::new()))
    }
}

impl<W: Weight> Timeline<W> {
    pub(super) fn is_empty(&self) -> bool {
        self.first == Instant::END
    }

    pub(super) fn add(&mut self, at: Instant, weight: W) {
        if let Some(later_half) = self.insert(Point { at, weight }) {
            *self = Self::of(Body::Branch(vec![std::mem::take(self), later_half]));
        }
    }

    pub(super) fn total_before(&self, end: Instant) -> Count {
        if end == Instant::END {
            return self.total;
        }
        match &self.body {
            Body::Leaf(points) => total_of(points.iter().take_while(|point| point.at < end)),
            Body::Branch(children) => {
                let begun = children.partition_point(|child| child.first < end);
                children.get(..begun).and_then(<[_]>::split_last).map_or_default(|(last, whole)| {
                    whole.iter().map(|child| child.total).sum::<Count>() + last.total_before(end)
                })
            }
        }
    }

    /// Adds each record to the sum of the first of `edges` that it comes before. None of them is
    /// after `latest`, so a node that no edge cuts is added whole.
    pub(super) fn spread(&self, latest: Instant, edges: &[Instant], sums: &mut [Count]) {
        let stretch = |at| edges.partition_point(|&edge| edge <= at);
        let mut add = |at, count| sums.get_mut(stretch(at)).map(|sum| *sum = *sum + count);
        match &self.body {
            _ if stretch(self.first) == stretch(latest) => _ = add(latest, self.total),
            Body::Leaf(points) => points.iter().for_each(|it| _ = add(it.at, it.weight.count())),
            Body::Branch(children) => {
                _ = children.iter().rfold(latest, |latest, child| {
                    child.spread(latest, edges, sums);
                    child.first
                });
            }
        }
    }

    pub(super) fn last_before(&self, end: Instant) -> Option<Instant> {
        match &self.body {
            Body::Leaf(points) => points.iter().map(|point| point.at).rfind(|&at| at < end),
            Body::Branch(children) => children.iter().rfind(|it| it.first < end)?.last_before(end),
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

    fn of(body: Body<W>) -> Self {
        let mut node = Self { first: Instant::END, total: Count::default(), body };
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
    fn insert(&mut self, point: Point<W>) -> Option<Self> {
        self.first = self.first.min(point.at);
        self.total = self.total + point.weight.count();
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
        // Shrinking in place would leave a hole that is too small for any node to grow into.
        let later_half = items.split_off(capacity / 2);
        let mut earlier_half = Vec::with_capacity(items.len());
        earlier_half.append(items);
        *items = earlier_half;
        later_half
    })
}

fn total_of<'a, W: Weight + 'a>(points: impl Iterator<Item = &'a Point<W>>) -> Count {
    points.map(|point| point.weight.count()).sum()
}
