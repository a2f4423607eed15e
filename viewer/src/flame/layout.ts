// Where the boxes of a flame graph lie. Nothing here draws, and a box is made when it is first needed.
import { firstWhere } from "../ui/bisect";
import type { Tree } from "../ui/tree";

export interface FlameTree<Node> extends Tree<Node> {
  /** The width of the whole graph, in the unit of size(). */
  total: number;
  /** What the axis reads at the left edge, if not 0. */
  origin?: number;
  /** The most rows that it can have. */
  depth: number;
  size(node: Node): number;
  /** Where a node starts. Without this, children are packed from their parent's left. */
  start?(node: Node): number;
}

export interface Box<Node> {
  node: Node;
  start: number;
  end: number;
  depth: number;
  parent?: Box<Node>;
  children?: Box<Node>[];
}

/** The stretch of the graph that is in sight. */
export interface Span {
  from: number;
  to: number;
}

export class Layout<Node> {
  readonly roots: Box<Node>[];

  constructor(readonly tree: FlameTree<Node>) {
    this.roots = this.arrange(tree.roots, undefined);
  }

  children(box: Box<Node>): Box<Node>[] {
    box.children ??= this.arrange(this.tree.children(box.node), box);
    return box.children;
  }

  siblings(box: Box<Node>): Box<Node>[] {
    return box.parent ? this.children(box.parent) : this.roots;
  }

  /**
   * The boxes of the first `rows` rows that show in a span `width` pixels wide, parents first. Of those
   * that share a pixel only the first counts, so the work is bounded by the screen and not by the tree.
   */
  visit({ from, to }: Span, width: number, rows: number, visitor: (box: Box<Node>) => void): void {
    const pixel = (to - from) / width;
    let level = [this.roots];
    for (let depth = 0; depth < rows && level.length > 0; depth++) {
      const next: Box<Node>[][] = [];
      let covered = from;
      for (const boxes of level) {
        const first = firstWhere(boxes.length, (index) => boxes[index].end > covered);
        for (let index = first; index < boxes.length; index++) {
          const box = boxes[index];
          if (box.start >= to) break;
          if (box.end <= covered) continue;
          covered = Math.max(box.end, Math.max(box.start, covered) + pixel);
          visitor(box);
          if (depth + 1 < rows) next.push(this.children(box));
        }
      }
      level = next;
    }
  }

  private arrange(nodes: readonly Node[], parent: Box<Node> | undefined): Box<Node>[] {
    const { tree } = this;
    const depth = parent ? parent.depth + 1 : 0;
    const room = parent ? parent.end - parent.start : tree.total;
    // Rounded figures can add up to more than their parent's.
    const needed = nodes.reduce((sum, node) => sum + Math.max(0, tree.size(node)), 0);
    const scale = !tree.start && needed > room ? room / needed : 1;
    const boxes: Box<Node>[] = [];
    let end = parent?.start ?? 0;
    for (const node of nodes) {
      const size = tree.size(node) * scale;
      if (size <= 0) continue;
      const start = tree.start?.(node) ?? end;
      end = start + size;
      boxes.push({ node, start, end, depth, parent, children: undefined });
    }
    return boxes;
  }
}
