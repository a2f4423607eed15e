// Which rows of a graph that is deeper than its pane are brought into sight.
import type { Box, Layout, Span } from "./layout";

/** A frame with this share of the whole tells nothing apart. */
const WRAPPER_SHARE = 0.9;
/** So few wrappers are not worth scrolling past. */
const FEW_WRAPPERS = 3;

/**
 * The row to open on, when `rows` fit: the last of the wrappers that lead to everything. It is the first of the
 * user's own among them instead, if that leaves most of the room to what follows.
 */
export function rowBelowWrappers<Node>(
  layout: Layout<Node>,
  rows: number,
  isOwn?: (node: Node) => boolean,
): number {
  const wraps = ({ start, end }: Box<Node>) => end - start >= WRAPPER_SHARE * layout.tree.total;
  const wrappers: Box<Node>[] = [];
  for (let box = layout.roots.find(wraps); box; box = layout.children(box).find(wraps)) wrappers.push(box);
  if (wrappers.length <= FEW_WRAPPERS) return 0;
  const near = wrappers.slice(-Math.max(1, Math.floor(rows / 3)));
  return (near.find(({ node }) => isOwn?.(node)) ?? near[near.length - 1]).depth;
}

/** Looks as closely as a screen of this many pixels would. */
const SEARCH_WIDTH = 20_000;

/** The widest box in the span that passes the test. */
export function widestBox<Node>(
  layout: Layout<Node>,
  span: Span,
  test: (node: Node) => boolean,
): Box<Node> | undefined {
  let widest: Box<Node> | undefined;
  layout.visit(span, SEARCH_WIDTH, layout.tree.depth, (box) => {
    if ((!widest || box.end - box.start > widest.end - widest.start) && test(box.node)) widest = box;
  });
  return widest;
}
