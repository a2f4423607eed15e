/** A forest whose nodes may be made on demand. children() must give the same nodes each time it is asked. */
export interface Tree<Node> {
  roots: readonly Node[];
  children(node: Node): readonly Node[];
}
