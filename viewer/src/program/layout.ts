import { graphlib, layout } from "@dagrejs/dagre";
import type { Edge, Graph } from "./model";

export interface Point {
  x: number;
  y: number;
}
export interface Size {
  width: number;
  height: number;
}
export interface Box extends Point, Size {}

export interface Route {
  edge: Edge;
  path: string;
  label: Point;
  bounds: Box;
}

export interface Layout extends Size {
  steps: Box[];
  clusters: Box[];
  routes: Route[];
}

const MARGIN = 20;
/** Dagre works on each step, and on each layer that an edge passes; past this many the page would stall. */
const MOST_LAYERED = 700;

function boundsOf(points: Point[]): Box {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

/** Through the middle of each leg, with the corners rounded off. */
function smooth(points: Point[]): string {
  const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const curves = points.slice(1, -1).map((corner, index) => {
    const next = points[index + 2];
    const last = index === points.length - 3;
    return `Q${at(corner)} ${at(last ? next : { x: (corner.x + next.x) / 2, y: (corner.y + next.y) / 2 })}`;
  });
  return `M${at(points[0])}${curves.join("") || `L${at(points[1])}`}`;
}

const routeOf = (edge: Edge, points: Point[], label: Point): Route => ({
  edge,
  path: smooth(points),
  label,
  bounds: boundsOf(points),
});

/** Roughly the layer that each step will be in. */
function layersOf({ nodes, edges }: Graph): Int32Array {
  const layers = new Int32Array(nodes.length);
  // Edges come in the order of their consumers, but for those from a region to its loop or conditional.
  for (const { from, to } of edges) {
    if (from < to) layers[to] = Math.max(layers[to], layers[from] + 1);
  }
  return layers;
}

function layeredCost(graph: Graph): number {
  const { nodes, edges, clusters } = graph;
  const layers = layersOf(graph);
  const passed = edges.reduce((sum, { from, to }) => sum + Math.abs(layers[to] - layers[from]), 0);
  return nodes.length + passed + clusters.length * 10;
}

/** The layers that an edge must pass, so that what uses a loop's result stands below the whole loop. */
function leastLength({ nodes, clusters }: Graph, layers: Int32Array, { from, to }: Edge): number {
  if (nodes[from].operation !== "awhile") return 1;
  const inLoop = (step: number) => {
    let at = nodes[step].cluster;
    while (at !== null && at !== nodes[from].cluster) at = clusters[at].parent;
    return at !== null;
  };
  let lowest = layers[from];
  for (let step = from; inLoop(step); step++) lowest = Math.max(lowest, layers[step]);
  return inLoop(to) ? 1 : lowest - layers[from] + 1;
}

function layered(flow: Graph, sizes: Size[]): Layout {
  const { nodes, edges, clusters } = flow;
  const layers = layersOf(flow);
  const graph = new graphlib.Graph({ compound: clusters.length > 0, multigraph: true });
  graph.setGraph({
    nodesep: 20,
    ranksep: 44,
    edgesep: 10,
    marginx: MARGIN,
    marginy: MARGIN,
  });
  for (const [index, { parent }] of clusters.entries()) {
    graph.setNode(`c${index}`, {});
    if (parent !== null) graph.setParent(`c${index}`, `c${parent}`);
  }
  for (const { id, cluster } of nodes) {
    graph.setNode(`n${id}`, { width: sizes[id].width, height: sizes[id].height });
    if (cluster !== null) graph.setParent(`n${id}`, `c${cluster}`);
  }
  // An edge back to the head of a loop is laid out forwards, so that the head stays on top.
  const back = ({ role }: Edge) => role === "test" || role === "next";
  const ends = (edge: Edge) =>
    back(edge) ? [`n${edge.to}`, `n${edge.from}`] : [`n${edge.from}`, `n${edge.to}`];
  for (const [index, edge] of edges.entries()) {
    const [from, to] = ends(edge);
    const label = edge.label ? { width: edge.label.length * 6.4 + 6, height: 14, labelpos: "c" } : {};
    graph.setEdge(from, to, { ...label, minlen: leastLength(flow, layers, edge) }, String(index));
  }
  layout(graph);

  const boxOf = (id: string): Box => {
    const { x, y, width, height } = graph.node(id) as Box;
    return { x: x - width / 2, y: y - height / 2, width, height };
  };
  const routes = edges.map((edge, index) => {
    const [from, to] = ends(edge);
    const {
      points,
      x = 0,
      y = 0,
    } = graph.edge(from, to, String(index)) as Partial<Point> & { points: Point[] };
    return routeOf(edge, back(edge) ? points.reverse() : points, { x, y });
  });
  const { width, height } = graph.graph() as Size;
  return {
    width,
    height,
    steps: nodes.map(({ id }) => boxOf(`n${id}`)),
    clusters: clusters.map((_, index) => boxOf(`c${index}`)),
    routes,
  };
}

/** One column in the order of the program, with edges as arcs beside it: linear, whatever the graph. */
function column({ nodes, edges, clusters }: Graph, sizes: Size[]): Layout {
  const [gap, inset, reach] = [34, 14, 70];
  const left = MARGIN + reach;
  const widest = sizes.reduce((most, { width }) => Math.max(most, width), 0);
  const frames: Box[] = [];
  let y = MARGIN;
  let deepest = 0;
  const steps = nodes.map(({ id, cluster }) => {
    const around: number[] = [];
    for (let at = cluster; at !== null; at = clusters[at].parent) around.unshift(at);
    deepest = Math.max(deepest, around.length);
    for (const [depth, at] of around.entries()) {
      if (frames[at]) continue;
      frames[at] = { x: left + depth * inset, y, width: 0, height: 0 };
      y += 22;
    }
    const box = { x: left + around.length * inset, y, width: sizes[id].width, height: sizes[id].height };
    for (const [depth, at] of around.entries()) {
      const levels = around.length - depth;
      frames[at].height = y + box.height + 6 + Math.min(levels * 4, 20) - frames[at].y;
      frames[at].width = Math.max(frames[at].width, widest + levels * (inset + 6));
    }
    y += box.height + gap;
    return box;
  });
  const routes = edges.map((edge) => {
    const [from, to] = [steps[edge.from], steps[edge.to]];
    if (edge.to === edge.from + 1) {
      const x = Math.max(from.x, to.x) + 30;
      const label = { x: x + 10 + (edge.label?.length ?? 0) * 3.2, y: from.y + from.height + gap / 2 };
      return routeOf(
        edge,
        [
          { x, y: from.y + from.height },
          { x, y: to.y },
        ],
        label,
      );
    }
    // Long arcs share one trunk.
    const x = left - Math.min(reach, 18 * Math.log2(2 + Math.abs(edge.to - edge.from)));
    const [start, end] = [from.y + from.height - 8, to.y + 10];
    const turn = end > start ? 20 : -20;
    const points = [
      { x: from.x, y: start },
      { x, y: start },
      { x, y: start + turn },
      { x, y: end - turn },
      { x, y: end },
      { x: to.x, y: end },
    ];
    return routeOf(edge, points, { x: (x + to.x) / 2, y: end - 9 });
  });
  return { width: left + widest + deepest * (inset + 6) + reach, height: y, steps, clusters: frames, routes };
}

export const layOut = (graph: Graph, sizes: Size[]): Layout =>
  layeredCost(graph) <= MOST_LAYERED ? layered(graph, sizes) : column(graph, sizes);
