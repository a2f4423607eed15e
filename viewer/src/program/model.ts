// Reads what src/views/html/program/program_document.cpp writes.
import type { ReportDocument } from "../shell/documents";
import type { Finding, Warning } from "../shell/header";

export interface Step {
  id: number;
  name: string | null;
  operation: string;
  line: number;
  code: string | null;
  fused: { line: number; code: string }[];
  cluster: number | null;
  time: number | null;
  shared_by: number | null;
}

export interface Edge {
  from: number;
  to: number;
  role: "data" | "shape" | "test" | "next" | "then" | "else";
  label: string | null;
}

/** The steps of a cluster follow one another, and a cluster comes after its parent. */
export interface Graph {
  nodes: Step[];
  edges: Edge[];
  clusters: { parent: number | null; label: string }[];
}

interface Members {
  strings: string[];
  text: string;
  graph: Graph;
  metrics: { name: string; unit: string; total: number }[];
  findings: Finding[];
  warnings: Warning[];
}

export const NONE = -1;

/** Nodes are numbered children first, so the last is the root. */
export class Program {
  readonly members: Members;
  readonly root: number;
  readonly parents: Int32Array;
  readonly lineNumbers: Int32Array;
  readonly stepNodes: Int32Array;
  readonly findingSteps: Int32Array;
  /** The operations that the log has kernels for, the costliest first. */
  readonly timedSteps: Step[];
  readonly kernelTime: number;
  private readonly columns: Record<"category" | "label" | "detail" | "size" | "begin" | "end", Int32Array>;
  private readonly innermost: Int32Array;
  private readonly steps = new Map<number, Step>();

  constructor(document: ReportDocument) {
    this.members = document.json<Members>();
    this.columns = {
      category: document.indexes("category"),
      label: document.indexes("label"),
      detail: document.indexes("detail"),
      size: document.indexes("size"),
      begin: document.indexes("begin"),
      end: document.indexes("end"),
    };
    this.lineNumbers = document.indexes("line_number");
    this.stepNodes = document.indexes("step_node");
    this.findingSteps = document.indexes("finding_step");
    this.root = this.columns.size.length - 1;
    this.parents = new Int32Array(this.root + 1).fill(NONE);
    for (let node = 0; node <= this.root; node++) {
      for (const child of this.children(node)) this.parents[child] = node;
    }
    // The result may share its node with the last operation, and the node then stands for the operation.
    for (const step of this.members.graph.nodes) {
      if (!this.steps.has(this.stepNodes[step.id])) this.steps.set(this.stepNodes[step.id], step);
    }
    this.innermost = this.findInnermost();
    this.timedSteps = this.members.graph.nodes
      .filter(({ time }) => time !== null)
      .sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
    this.kernelTime = this.members.metrics.find(({ name }) => name === "time")?.total ?? 0;
  }

  category = (node: number): string => this.members.strings[this.columns.category[node]];
  label = (node: number): string => this.members.strings[this.columns.label[node]];
  detail = (node: number): string => this.members.strings[this.columns.detail[node]];
  /** Of a step that runs kernels: the hash that their names end in. */
  hashOf = ({ id }: Step): string => this.detail(this.stepNodes[id]);
  isLeaf = (node: number): boolean => this.columns.size[node] === 1;
  /** The step that this very node is, if any. */
  step = (node: number): Step | undefined => this.steps.get(node);
  /** The innermost node at an offset of the text. */
  nodeAt = (offset: number): number => this.innermost[offset] ?? NONE;

  children(node: number): number[] {
    const { size } = this.columns;
    const children: number[] = [];
    for (let child = node - 1; child > node - size[node]; child -= size[child]) children.push(child);
    return children.reverse();
  }

  /** Offsets in the text. An array binder reaches to the end of its scope, but only its head is marked. */
  extent(node: number): [begin: number, end: number] {
    const { begin, end } = this.columns;
    const first = this.children(node)[0];
    if (this.label(node) === "Alet") return [begin[node], end[first]];
    if (this.label(node) !== "Alam") return [begin[node], end[node]];
    return [begin[node], begin[node] + this.members.text.slice(begin[node], begin[first]).trimEnd().length];
  }

  /** The step that a node is a part of. A binding counts as what it binds. */
  stepAround(node: number): Step | undefined {
    const start = this.label(node) === "Alet" ? this.children(node)[0] : node;
    for (let at = start; at !== NONE; at = this.parents[at]) {
      const step = this.steps.get(at);
      if (step && (at === node || step.operation !== "parameter")) return step;
    }
    return undefined;
  }

  private findInnermost(): Int32Array {
    const { begin, end } = this.columns;
    const innermost = new Int32Array(this.members.text.length).fill(NONE);
    // Children claim their text first, and leave a note of where it ends for their parents to jump to.
    const claimedUntil = new Int32Array(innermost.length + 1);
    for (let node = 0; node <= this.root; node++) {
      if (this.category(node) === "tuple") continue;
      for (let at = begin[node]; at < end[node]; at = Math.max(at + 1, claimedUntil[at])) {
        if (innermost[at] === NONE) innermost[at] = node;
      }
      claimedUntil[begin[node]] = Math.max(claimedUntil[begin[node]], end[node]);
    }
    return innermost;
  }
}
