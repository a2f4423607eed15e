import { AXIS } from "../../flame/metrics";
import { go } from "../../shell/link";
import { capitalised, formatQuantity } from "../../ui/units";
import { trackTotals } from "../queries/tracks";
import { togglingTracks } from "../tracks";
import type { View } from "../view";
import type { Row } from "./rows";

interface Props {
  view: View;
  row: Row;
  onOpen(track: number): void;
}

/** What stands left of a row: its name, and for a track the ways to pick it and to open it. */
export function RowLabel({ view: { run, stacks, metric }, row, onOpen }: Props) {
  const pick = (name: string, tracks: number[]) =>
    run.header.tracks.length > 1 && (
      <input
        type="checkbox"
        aria-label={`Restrict every view to ${name}`}
        title={`Restrict every view to ${name}`}
        checked={tracks.every((track) => stacks.tracks?.[track])}
        onChange={() => go(togglingTracks(stacks, tracks))}
      />
    );
  const content = () => {
    if (row.kind === "markers") return <span>Markers</span>;
    if (row.kind === "group")
      return (
        <>
          {pick(row.name, row.tracks)}
          <b class="elide">{row.name}</b>
        </>
      );
    if (row.kind === "counter") {
      const { name, full, unit, room, limit } = row.counter;
      return (
        <>
          <span class="elide" title={name}>
            {capitalised(name)}
          </span>
          <span class="push muted wide-only">
            {room || full === limit ? "of" : "to"} {formatQuantity(full, unit)}
          </span>
        </>
      );
    }
    const name = run.header.tracks[row.track]?.name ?? "The program";
    return (
      <>
        {pick(name, [row.track])}
        <button
          type="button"
          class="elide"
          title={`${name}: show or hide its calls`}
          aria-expanded={row.frames > 0}
          onClick={() => onOpen(row.track)}
        >
          {name}
        </button>
        <span class="push muted wide-only">
          {formatQuantity(trackTotals(stacks, metric)?.[row.track] ?? null, metric.unit)}
        </span>
      </>
    );
  };
  return (
    <div class={`timeline-label ${row.kind}`} style={{ top: AXIS + row.top, height: row.height }}>
      {content()}
    </div>
  );
}
