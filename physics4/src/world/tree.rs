use super::slab::Slab;
use sdf4::Aabb;

/// The most by which the heights of two siblings may differ. It keeps the depth logarithmic.
const MAX_IMBALANCE: u32 = 3;

#[derive(Clone, Copy, Debug)]
struct Node {
    aabb: Aabb,
    parent: Option<u32>,
    /// In a leaf, the first is the item.
    children: [u32; 2],
    /// Zero for a leaf.
    height: u32,
}

/// A tree of boxes that is mended as they come and go.
#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    nodes: Slab<Node>,
    root: Option<u32>,
}

/// How likely a search is to enter the box, roughly.
fn cost(aabb: Aabb) -> f32 {
    aabb.size().element_sum()
}

impl Tree {
    /// Gives the leaf to remove it by.
    pub(super) fn insert(&mut self, aabb: Aabb, item: u32) -> u32 {
        let leaf = self.nodes.insert(Node { aabb, parent: None, children: [item, 0], height: 0 });
        let Some(mut sibling) = self.root else {
            self.root = Some(leaf);
            return leaf;
        };
        while self.nodes[sibling].height > 0 {
            let children = self.nodes[sibling].children;
            let [first, second] = children.map(|child| {
                let Node { aabb: other, height, .. } = self.nodes[child];
                let growth = cost(other.union(aabb)) - if height > 0 { cost(other) } else { 0.0 };
                (growth, other.center().distance_squared(aabb.center()))
            });
            sibling = children[usize::from(second < first)];
        }
        let parent =
            self.nodes.insert(Node { aabb, parent: None, children: [sibling, leaf], height: 1 });
        self.take_place(parent, sibling);
        (self.nodes[sibling].parent, self.nodes[leaf].parent) = (Some(parent), Some(parent));
        self.mend(Some(parent));
        leaf
    }

    pub(super) fn remove(&mut self, leaf: u32) {
        self.nodes.release(leaf);
        let Some(parent) = self.nodes[leaf].parent else {
            self.root = None;
            return;
        };
        let [first, second] = self.nodes[parent].children;
        self.take_place(if first == leaf { second } else { first }, parent);
        self.nodes.release(parent);
        self.mend(self.nodes[parent].parent);
    }

    /// Calls `visit` with each item whose box, and every box around it, passes `enter`.
    pub(super) fn search(&self, enter: &impl Fn(Aabb) -> bool, visit: &mut impl FnMut(u32)) {
        if let Some(root) = self.root {
            self.search_from(root, enter, visit);
        }
    }

    fn search_from(&self, index: u32, enter: &impl Fn(Aabb) -> bool, visit: &mut impl FnMut(u32)) {
        let mut node = &self.nodes[index];
        while enter(node.aabb) {
            if node.height == 0 {
                return visit(node.children[0]);
            }
            self.search_from(node.children[0], enter, visit);
            node = &self.nodes[node.children[1]];
        }
    }

    /// Hangs `new` where `old` hangs.
    fn take_place(&mut self, new: u32, old: u32) {
        let parent = self.nodes[old].parent;
        self.nodes[new].parent = parent;
        match parent {
            Some(parent) => {
                let children = &mut self.nodes[parent].children;
                children[usize::from(children[1] == old)] = new;
            }
            None => self.root = Some(new),
        }
    }

    fn mend(&mut self, mut next: Option<u32>) {
        while let Some(index) = next {
            self.rotate(index);
            self.refit(index);
            next = self.nodes[index].parent;
        }
    }

    fn refit(&mut self, index: u32) {
        let [a, b] = self.nodes[index].children.map(|child| self.nodes[child]);
        (self.nodes[index].aabb, self.nodes[index].height) =
            (a.aabb.union(b.aabb), 1 + a.height.max(b.height));
    }

    /// Swaps a child with one of its nephews, if that restores the balance or shrinks a box.
    fn rotate(&mut self, index: u32) {
        let [first, second] = self.nodes[index].children;
        let mut best = (0.0, None);
        for (uncle, branch) in [(first, second), (second, first)] {
            let (low, Node { aabb, children: [left, right], height, .. }) =
                (self.nodes[uncle], self.nodes[branch]);
            if height == 0 {
                continue;
            }
            for (rising, staying) in [(left, right), (right, left)] {
                let (up, kept) = (&self.nodes[rising], &self.nodes[staying]);
                let balanced = low.height.abs_diff(kept.height) <= MAX_IMBALANCE
                    && up.height.abs_diff(1 + low.height.max(kept.height)) <= MAX_IMBALANCE;
                let gain = if height > low.height + MAX_IMBALANCE && up.height >= kept.height {
                    f32::INFINITY
                } else if balanced {
                    cost(aabb) - cost(low.aabb.union(kept.aabb))
                } else {
                    0.0
                };
                if gain > best.0 {
                    best = (gain, Some((uncle, rising, branch, staying)));
                }
            }
        }
        if let Some((uncle, rising, branch, staying)) = best.1 {
            (self.nodes[index].children, self.nodes[branch].children) =
                ([rising, branch], [uncle, staying]);
            (self.nodes[rising].parent, self.nodes[uncle].parent) = (Some(index), Some(branch));
            self.refit(branch);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::moments::scattered;
    use alloc::vec::Vec;
    use sdf4::Vec4;

    #[test]
    fn searches_find_what_a_scan_finds_after_removals() {
        let aabb = |i: u32| Aabb::from_center(scattered(i) * 20.0, scattered(i * i) * 2.0);
        let mut tree = Tree::default();
        let leaves: Vec<_> = (0..900).map(|i| tree.insert(aabb(i), i)).collect();
        leaves.iter().step_by(3).for_each(|&leaf| tree.remove(leaf));
        for probe in (1000..1100).map(|i| aabb(i).grow(2.0)) {
            let mut found = Vec::new();
            tree.search(&|aabb| aabb.intersects(probe), &mut |item| found.push(item));
            found.sort_unstable();
            assert_eq!(
                found,
                (0..900).filter(|&i| i % 3 > 0 && aabb(i).intersects(probe)).collect::<Vec<_>>()
            );
        }
    }

    #[test]
    fn boxes_in_a_row_nested_or_all_alike_make_a_shallow_tree() {
        for (stride, growth) in [(1.0, 0.0), (0.0, 1.0), (0.0, 0.0)] {
            let mut tree = Tree::default();
            for i in 0..4096 {
                tree.insert(
                    Aabb::from_center(
                        Vec4::X * (i as f32 * stride),
                        Vec4::splat(0.5 + i as f32 * growth),
                    ),
                    i,
                );
            }
            assert!(tree.nodes[tree.root.unwrap()].height <= 30);
        }
    }
}
