"""A tree drawn with box characters."""

from cogtree.report.layout import lay_out
from cogtree.trees.tree import Tree

_UP, _DOWN, _LEFT, _RIGHT, _DOTTED = 1, 2, 4, 8, 16
# Indexed by the sum of the directions in which lines leave a character.
_BOXES = " ╵╷│─╯╮┤─╰╭├─┴┬┼·"
_ASCII = " |||-+++-+++-+++."


def draw_tree(tree: Tree, width: int, *, ascii_only: bool = False) -> str:
    """One line for each tip, then a scale bar. The longest path takes about `width` columns."""
    layout = lay_out(tree)
    tree, rows = layout.tree, [int(row) for row in layout.rows]
    scale = width / max(tree.depths)
    columns = [0]
    for node, parent in enumerate(tree.parents[1:], 1):
        own = max(columns[parent] + 1, round(tree.depths[node] * scale))
        columns.append(columns[parent] if node in layout.unresolved else own)
    grid = [[0] * (max(columns) + 1) for _ in tree.tips]
    for node, parent in tree.branches_upwards():
        for column in range(columns[parent], columns[node]):
            grid[rows[node]][column] |= _RIGHT
            grid[rows[node]][column + 1] |= _LEFT
        for row in range(*sorted((rows[parent], rows[node]))):
            grid[row][columns[parent]] |= _DOWN
            grid[row + 1][columns[parent]] |= _UP
    for node in layout.dotted:
        for column in range(columns[tree.parents[node]] + 1, columns[node]):
            grid[rows[node]][column] = _DOTTED
    glyphs = _ASCII if ascii_only else _BOXES
    lines = [
        "".join(glyphs[cell] for cell in cells).rstrip() + " " + name
        for cells, name in zip(grid, tree.tip_names, strict=True)
    ]
    bar = layout.scale_bar
    return "\n".join(
        [
            *lines,
            "",
            f"{glyphs[_LEFT] * round(bar * scale)} {bar:g}" if bar else "No branch has a length.",
        ]
    )
