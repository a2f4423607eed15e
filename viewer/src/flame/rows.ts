// Which rows of a graph that is deeper than its pane are brought into sight.
import { clamp } from "../ui/size";
import type { Box, Layout, Span } from "./layout";

/** A frame with this share of the whole tells nothing apart. */
const WRAPPER_SHARE = 0.9;
const WIDE_SHARE = 0.02;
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
  const { total } = layout.tree;
  const wraps = ({ start, end }: Box<Node>) => end - start >= WRAPPER_SHARE * total;
  const wrappers: Box<Node>[] = [];
  for (let box = layout.roots.find(wraps); box; box = layout.children(box).find(wraps)) wrappers.push(box);
  if (wrappers.length <= FEW_WRAPPERS) return 0;
  const near = wrappers.slice(-Math.max(1, Math.floor(rows / 3)));
  const wanted = (near.find(({ node }) => isOwn?.(node)) ?? near[near.length - 1]).depth;
  // Thin branches may go much deeper than what matters, which must not scroll out of a pane that it fits.
  let deepest = 0;
  layout.visit({ from: 0, to: total }, 1 / WIDE_SHARE, wanted + rows, (box) => {
    if (box.end - box.start >= WIDE_SHARE * total) deepest = box.depth;
  });
  return clamp(deepest + 3 - rows, 0, wanted);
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
