// Which rows the timeline has, and how high each is.
import { ROW } from "../../flame/metrics";
import { compareText } from "../../ui/text";
import { type CounterHeader, NONE, type Run } from "../model";
import { cached } from "../queries/cached";
import { destinationOf, type Stacks } from "../queries/stacks";
import { sampleNodes, sampleTracks } from "../queries/timeline";

export const TRACK = 22;
const COUNTER = 38;
const HEADING = 20;
/** Deeper frames are still in the tooltip and the flame graph. */
export const MOST_FRAMES = 48;

export interface Counter extends CounterHeader {
  times: Float64Array;
  values: Float64Array;
  /** What the top of its row stands for. */
  full: number;
  /** Drawn behind it: the cores held, behind those that were busy. */
  room?: Counter;
}

type Content =
  | { kind: "counter"; counter: Counter }
  | { kind: "markers" }
  | { kind: "group"; name: string; tracks: number[] }
  | { kind: "track"; track: number; frames: number };
export type Row = Content & { top: number; height: number };

export const countersOf = cached((run: Run): Counter[] => {
  const all = run.header.counters.map((header, index): Counter => {
    const values = run.numbers(`counter.${index}.value`);
    const peak = values.reduce((most, value) => Math.max(most, value || 0), 0);
    return { ...header, times: run.numbers(`counter.${index}.time`), values, full: peak };
  });
  const room = all.find(({ level }) => level === "held_cores");
  // A card that was never used is news, and a disk that was not is none.
  const telling = ({ level, full }: Counter) =>
    level === "gpu_use" || full > (level === "queued_threads" ? 0.5 : 0);
  return all
    .filter((counter) => counter !== room && telling(counter))
    .map((counter) => {
      if (counter.level === "busy_cores" && room) return { ...counter, room, full: room.full };
      return {
        ...counter,
        full: counter.level === "gpu_use" ? 100 : Math.max(counter.full, counter.limit ?? 0),
      };
    });
});

/** Each track's samples, in the order of their starts. */
export const samplesByTrack = cached((run: Run): Int32Array[] => {
  const [tracks, size] = [sampleTracks(run), sampleNodes(run).length];
  const lists = Array.from({ length: Math.max(1, run.header.tracks.length) }, (): number[] => []);
  for (let sample = 0; sample < size; sample++) lists[tracks[sample] ?? 0].push(sample);
  return lists.map((list) => Int32Array.from(list));
});

const deepest = cached((stacks: Stacks, track: number): number => {
  const nodes = sampleNodes(stacks.run);
  return samplesByTrack(stacks.run)[track].reduce((most, sample) => {
    const node = destinationOf(stacks, nodes[sample]);
    return node === NONE ? most : Math.max(most, stacks.depth[node]);
  }, 1);
});

/** Tracks by host, and within it by process, which gets a heading if it has several. */
const grouped = cached((run: Run): (Content | number)[] => {
  const { tracks } = run.header;
  if (tracks.length < 2) return [0];
  const by = (list: number[], key: "host" | "process") => {
    const groups = new Map<number | null, number[]>();
    for (const track of list)
      groups.get(tracks[track][key])?.push(track) ?? groups.set(tracks[track][key], [track]);
    return [...groups];
  };
  const order = Array.from(tracks.keys()).sort(
    (a, b) =>
      (tracks[a].host ?? 0) - (tracks[b].host ?? 0) ||
      (tracks[a].rank ?? 0) - (tracks[b].rank ?? 0) ||
      (tracks[a].process ?? Infinity) - (tracks[b].process ?? Infinity) ||
      compareText(tracks[a].name, tracks[b].name),
  );
  const heading = (wanted: boolean, name: string, list: number[]): Content[] =>
    wanted ? [{ kind: "group", name, tracks: list }] : [];
  const hosts = by(order, "host");
  return hosts.flatMap(([host, ofHost]) => {
    const processes = by(ofHost, "process");
    const headed =
      processes.length > 1 && processes.some(([process, list]) => process !== null && list.length > 1);
    return [
      ...heading(hosts.length > 1, host === null ? "Unknown host" : `Host ${host}`, ofHost),
      ...processes.flatMap(([process, list]) => [
        ...heading(headed, process === null ? "Others" : `Process ${process}`, list),
        ...list,
      ]),
    ];
  });
});

export function rowsOf(stacks: Stacks, open: ReadonlySet<number>): Row[] {
  const { run } = stacks;
  const contents: Content[] = [
    ...countersOf(run).map((counter): Content => ({ kind: "counter", counter })),
    ...(run.header.markers.length > 0 ? [{ kind: "markers" } as const] : []),
    ...grouped(run).map((each): Content => {
      if (typeof each !== "number") return each;
      return {
        kind: "track",
        track: each,
        frames: open.has(each) ? Math.min(MOST_FRAMES, deepest(stacks, each)) : 0,
      };
    }),
  ];
  let bottom = 0;
  return contents.map((content) => {
    const height =
      content.kind === "track"
        ? TRACK + content.frames * ROW
        : content.kind === "counter"
          ? COUNTER
          : HEADING;
    bottom += height;
    return { ...content, top: bottom - height, height };
  });
}
