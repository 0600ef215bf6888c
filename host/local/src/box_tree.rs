//! Finds the boxes that meet another without testing them all.

use crate::math::Bounds;

/// Each range of nodes has its root in the middle, and is split there along its longest side.
pub struct BoxTree(Vec<Node>);

struct Node {
    position: usize,
    own: Bounds,
    /// Around the range that it is the root of.
    hull: Bounds,
}

impl BoxTree {
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let node = |(position, own)| Node { position, own, hull: own };
        let mut nodes: Vec<_> = boxes.into_iter().enumerate().map(node).collect();
        arrange(&mut nodes);
        Self(nodes)
    }

    /// The positions of those that meet `bounds`, in order.
    pub fn meeting(&self, bounds: &Bounds) -> Vec<usize> {
        let mut found = Vec::new();
        search(&self.0, bounds, &mut found);
        found.sort_unstable();
        found
    }
}

fn arrange(nodes: &mut [Node]) {
    if nodes.len() > 1 {
        let hull = Bounds::around(nodes.iter().map(|node| node.own));
        let place = |node: &Node| node.own.min + node.own.max;
        let along = Bounds::of(nodes.iter().map(place)).size().imax();
        let order = |a: &Node, b: &Node| place(a)[along].total_cmp(&place(b)[along]);
        let (low, root, high) = nodes.select_nth_unstable_by(nodes.len() / 2, order);
        root.hull = hull;
        arrange(low);
        arrange(high);
    }
}

fn search(nodes: &[Node], bounds: &Bounds, found: &mut Vec<usize>) {
    if let (low, [root, high @ ..]) = nodes.split_at(nodes.len() / 2)
        && root.hull.meets(bounds)
    {
        found.extend(root.own.meets(bounds).then_some(root.position));
        search(low, bounds, found);
        search(high, bounds, found);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::math::V3;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn finds_what_testing_every_box_finds(
            boxes in prop::collection::vec(([0..9, 0..9, 0..9], 0..4), 0..60),
        ) {
            let cube = |(at, reach): &([i32; 3], i32)| {
                Bounds::of([V3::from(at.map(f64::from))]).grown(f64::from(*reach) / 2.0)
            };
            let boxes: Vec<_> = boxes.iter().map(cube).collect();
            let tree = BoxTree::new(boxes.iter().copied());
            for one in &boxes {
                let all: Vec<_> = (0..boxes.len()).filter(|other| boxes[*other].meets(one)).collect();
                prop_assert_eq!(tree.meeting(one), all);
            }
        }
    }
}
