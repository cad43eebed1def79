"""Choosing how an unrooted tree is written and drawn."""

from cogtree.trees.tree import Tree


def hang_from_centre(tree: Tree) -> Tree:
    """Hang the tree from the inner node nearest to its midpoint, smaller groups first."""
    neighbours = tree.adjacency()
    farthest = max(tree.tips, key=tree.depths.__getitem__)
    numbers = [str(node) for node in range(len(neighbours))]
    from_end = Tree.from_adjacency(neighbours, numbers, farthest)
    depths = from_end.depths
    path = [max(from_end.tips, key=depths.__getitem__)]
    while path[-1]:
        path.append(from_end.parents[path[-1]])
    centre = min(path[1:-1], key=lambda node: abs(depths[node] - depths[path[0]] / 2))
    return ladderize(Tree.from_adjacency(neighbours, tree.labels, int(from_end.labels[centre])))


def ladderize(tree: Tree) -> Tree:
    """Order each node's children by their number of nodes, then by name."""
    sizes = [1] * len(tree.parents)
    for node, parent in tree.branches_upwards():
        sizes[parent] += sizes[node]
    children = [
        [
            (child, tree.lengths[child])
            for child in sorted(below, key=lambda node: (sizes[node], tree.labels[node]))
        ]
        for below in tree.children
    ]
    return Tree.from_adjacency(children, tree.labels, 0)
