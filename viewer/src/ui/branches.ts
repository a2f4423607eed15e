// Which branches of a tree are open. The link lists those that the user opened or closed, by a hash of their path.
import type { Changes, Link } from "../shell/link";
import { hashOf } from "./text";
import type { Tree } from "./tree";

export interface Outline<Node> {
  tree: Tree<Node>;
  /** Tells a node from its siblings, so that a branch stays open when their order changes. */
  idOf(node: Node): string;
  startsOpen(node: Node, depth: number): boolean;
  /** The node continues its parent's list, and is not indented below it. */
  continues?(node: Node): boolean;
}

export interface Row<Node> {
  node: Node;
  id: number;
  depth: number;
  indent: number;
  /** The index of its parent's row, or -1. */
  parent: number;
  open: boolean;
  /** It is open only because the selection is inside it. */
  forced: boolean;
}

const idsIn = (text = "") => new Set(text.match(/\w+/g)?.map((id) => Number.parseInt(id, 36)));
const textOf = (ids: Set<number>) => Array.from(ids, (id) => id.toString(36)).join(".");

/** The rows in sight, with the `needed` branches open in any case. A chain of only children opens in one go. */
export function rowsOf<Node>(outline: Outline<Node>, link: Link, needed?: Set<Node>): Row<Node>[] {
  const { tree, idOf, startsOpen, continues } = outline;
  const [opened, closed] = [idsIn(link.open), idsIn(link.closed)];
  const rows: Row<Node>[] = [];
  const pending = tree.roots.map((node) => ({ node, parent: -1, chained: false })).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, parent, chained } = next;
    const above: Row<Node> | undefined = rows[parent];
    const id = hashOf(`/${idOf(node)}`, above?.id);
    const [depth, indent] = above ? [above.depth + 1, above.indent + (continues?.(node) ? 0 : 1)] : [0, 0];
    const asked = chained || opened.has(id);
    const wanted = !closed.has(id) && (asked || startsOpen(node, depth));
    const forced = !wanted && needed?.has(node) === true;
    const children = wanted || forced ? tree.children(node) : [];
    for (let index = children.length - 1; index >= 0; index--) {
      pending.push({
        node: children[index],
        parent: rows.length,
        chained: (asked || forced) && children.length === 1,
      });
    }
    rows.push({ node, id, depth, indent, parent, open: wanted || forced, forced });
  }
  return rows;
}

/** The changes that keep the rows as they are when the selection moves on, but for one that opens or closes. */
export function keeping<Node>(rows: Row<Node>[], link: Link, toggled?: Row<Node>): Changes {
  const [opened, closed] = [idsIn(link.open), idsIn(link.closed)];
  const set = ({ id }: Row<Node>, open: boolean) => {
    (open ? opened : closed).add(id);
    (open ? closed : opened).delete(id);
  };
  for (const row of rows) if (row.forced) set(row, true);
  if (toggled) set(toggled, !toggled.open);
  return { open: textOf(opened), closed: textOf(closed) };
}
