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
/** Layers take dagre about a millisecond for each step, and for each layer that an edge passes. */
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

function layeredCost({ nodes, edges, clusters }: Graph): number {
  const layers = new Int32Array(nodes.length);
  // Edges come in the order of their consumers, but for those from a region to its loop or conditional.
  for (const { from, to } of edges) {
    if (from < to) layers[to] = Math.max(layers[to], layers[from] + 1);
  }
  const passed = edges.reduce((sum, { from, to }) => sum + Math.abs(layers[to] - layers[from]), 0);
  return nodes.length + passed + clusters.length * 10;
}

function layered({ nodes, edges, clusters }: Graph, sizes: Size[]): Layout {
  const graph = new graphlib.Graph({ compound: clusters.length > 0, multigraph: true });
  graph.setGraph({
    nodesep: 28,
    ranksep: clusters.length > 0 ? 26 : 36,
    edgesep: 14,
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
    graph.setEdge(from, to, label, String(index));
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
  const [gap, inset, reach] = [30, 14, 110];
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
      frames[at] = { x: left + depth * inset, y, width: widest + 2 * inset, height: 0 };
      y += 22;
    }
    const box = { x: left + around.length * inset, y, width: sizes[id].width, height: sizes[id].height };
    for (const [depth, at] of around.entries()) {
      frames[at].height = y + box.height + 10 - depth - frames[at].y;
      frames[at].width = Math.max(frames[at].width, widest + (around.length - depth) * (inset + 4));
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
  return { width: left + widest + deepest * (inset + 4) + reach, height: y, steps, clusters: frames, routes };
}

export const layOut = (graph: Graph, sizes: Size[]): Layout =>
  layeredCost(graph) <= MOST_LAYERED ? layered(graph, sizes) : column(graph, sizes);
