// Positions the nodes of a call tree as the boxes of a flame graph.
import type { Explanation } from "../types.ts";

export type CallTreeNode = Explanation["callTree"][number];
/** What the width of a box stands for. */
export type WidthMode = "change" | "base" | "head";

export interface FlameBox {
  /** An index of the call tree. */
  index: number;
  row: number;
  /** Fractions of the graph's width. */
  left: number;
  width: number;
}

/**
 * The boxes of the subtree at `rootIndex`, below a full-width box for each of its callers. The
 * width for "change" sums the absolute changes in a subtree, so opposite changes do not cancel.
 */
export function layOutFlameGraph(
  nodes: CallTreeNode[],
  mode: WidthMode,
  rootIndex: number,
): FlameBox[] {
  const ancestors: number[] = [];
  const parents = nodes.map(({ depth }, index) => {
    ancestors.length = Math.min(ancestors.length, depth);
    const parent = ancestors.at(-1) ?? -1;
    ancestors.push(index);
    return parent;
  });
  const children = Map.groupBy(nodes.keys(), (index) => parents[index]);
  const getValue = (index: number) => {
    const node = nodes[index];
    return !node ? 0 : mode === "change" ? node.head - node.base : node[mode];
  };
  const weights: number[] = [];
  for (let index = nodes.length - 1; index >= 0; --index) {
    const sumChildren = (getTerm: (child: number) => number) =>
      (children.get(index) ?? []).reduce((sum, child) => sum + getTerm(child), 0);
    weights[index] =
      Math.abs(getValue(index) - sumChildren(getValue)) +
      sumChildren((child) => weights[child] ?? 0);
  }

  const totalWeight = weights[rootIndex];
  if (!totalWeight) return [];
  const boxes: FlameBox[] = [];
  for (let index = parents[rootIndex] ?? -1; index >= 0; index = parents[index] ?? -1)
    boxes.unshift({ index, row: 0, left: 0, width: 1 });
  for (const [row, box] of boxes.entries()) box.row = row;
  const addSubtree = (index: number, row: number, left: number) => {
    const width = (weights[index] ?? 0) / totalWeight;
    if (width > 0) boxes.push({ index, row, left, width });
    for (const child of children.get(index) ?? []) left += addSubtree(child, row + 1, left);
    return width;
  };
  addSubtree(rootIndex, boxes.length, 0);
  return boxes;
}
