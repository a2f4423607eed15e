import { useMemo } from "preact/hooks";
import { type Changes, go } from "../shell/link";
import type { Column } from "../ui/columns";
import { Crumb } from "../ui/controls";
import { Table } from "../ui/table";
import { capitalised, share } from "../ui/units";
import type { Track } from "./model";
import { metricName } from "./names";
import { accuracyOf } from "./queries/aggregate";
import type { Stacks } from "./queries/stacks";
import { trackTotals } from "./queries/tracks";
import { barOf, type View, widthOf } from "./view";

const keptTracks = ({ run, tracks }: Stacks): number[] =>
  Array.from(run.header.tracks.keys()).filter((track) => tracks?.[track]);

/** Picks the tracks, or lets them go if all of them were picked. */
export function togglingTracks(stacks: Stacks, tracks: number[]): Changes {
  const kept = keptTracks(stacks);
  const others = kept.filter((track) => !tracks.includes(track));
  return { tracks: (kept.length - others.length === tracks.length ? others : [...others, ...tracks]).join() };
}

/** The threads or processes that add up to the run. Picking some restricts every view to them. */
export function Tracks({ view }: { view: View }) {
  const { run, stacks, metric } = view;
  const { tracks } = run.header;
  const totals = trackTotals(stacks, metric);
  const rows = useMemo(() => Array.from(tracks.keys()), [tracks, totals]);
  const sum = Array.from(totals ?? []).reduce((all, total) => all + total, 0);
  const number = (id: Exclude<keyof Track, "name">): Column<number> | false =>
    tracks.some((track) => track[id] !== null) && {
      id,
      heading: capitalised(id),
      width: 90,
      optional: true,
      value: (track) => tracks[track][id],
    };
  return (
    <div class="fill">
      <div class="toolbar">
        <span class="muted">Click tracks to restrict every view to them</span>
      </div>
      <Table
        label="Tracks"
        rows={rows}
        sort={{ id: "self", descending: true }}
        columns={[
          { id: "name", heading: "Track", grow: 2, value: (track) => tracks[track].name },
          {
            id: "self",
            heading: capitalised(metricName(metric)),
            unit: metric.unit,
            width: widthOf(metric, true),
            value: (track) => totals?.[track] ?? null,
            share: (track) => share(totals?.[track] ?? 0, sum),
            estimated: () => accuracyOf(stacks, metric) === "estimated",
            bar: barOf(metric),
          },
          number("host"),
          number("rank"),
          number("process"),
        ]}
        selected={(track) => stacks.tracks?.[track] === 1}
        onSelect={(track) => go(togglingTracks(stacks, [track]))}
      />
    </div>
  );
}

/** Says which tracks the page was written with and which are picked. */
export function TrackCrumbs({ view: { data, run, stacks } }: { view: View }) {
  const [kept, { tracks }] = [keptTracks(stacks), run.header];
  return (
    <>
      {data.filter.track && (
        <span class="badge" title="The report was written with this filter">
          --track {data.filter.track}
        </span>
      )}
      {kept.length > 0 && (
        <Crumb
          text={
            kept.length === 1
              ? `Track: ${tracks[kept[0]].name}`
              : `Tracks: ${kept.length} of ${tracks.length}`
          }
          onRemove={() => go({ tracks: undefined })}
        />
      )}
    </>
  );
}
