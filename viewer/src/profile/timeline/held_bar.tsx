import { capitalised, countOf, formatQuantity, formatShare } from "../../ui/units";
import type { Held } from "../model";

/** In the order of the column "node.activity". */
export const ACTIVITIES = ["working", "collecting", "spinning", "unprofiled", "starved", "idle"] as const;
export type Activity = (typeof ACTIVITIES)[number];

export const ACTIVITY_COLOURS: Record<Activity, string> = {
  working: "--series-2",
  collecting: "--series-0",
  spinning: "--series-1",
  unprofiled: "--series-9",
  starved: "--series-3",
  idle: "--bar-quiet",
};

const MEANINGS: Record<Activity, string> = {
  working: "CPU time in profiled code",
  collecting: "In a garbage collector",
  spinning: "In the wait loops of MPI, OpenMP or a runtime",
  unprofiled: "CPU time that no profiler saw",
  starved: "Idle while a thread waited for a core",
  idle: "Nothing to do",
};

export function Legend({ activity, figure }: { activity: Activity; figure?: string }) {
  return (
    <span class="legend" title={MEANINGS[activity]}>
      <span class="swatch" style={{ background: `var(${ACTIVITY_COLOURS[activity]})` }} />
      {capitalised(activity)} {figure && <b>{figure}</b>}
    </span>
  );
}

/** Where the whole run's cores × wall time went. */
export function HeldBar({ held }: { held: Held }) {
  const parts = ACTIVITIES.filter((activity) => held.parts[activity] >= held.core_seconds / 2000);
  const [cores, wall] = [countOf(held.cores, "core"), formatQuantity(held.wall_seconds, "seconds")];
  return (
    <section class="held" aria-label="Held time">
      <div class="held-legend">
        <h2>{held.cores_stated ? `Held ${cores} for ${wall}` : `Kept up to ${cores} busy for ${wall}`}</h2>
        {parts.map((activity) => (
          <Legend
            key={activity}
            activity={activity}
            figure={formatShare(held.parts[activity], held.core_seconds)}
          />
        ))}
      </div>
      <div class="held-bar">
        {parts.map((activity) => (
          <span
            key={activity}
            style={{
              flex: held.parts[activity] / held.core_seconds,
              background: `var(${ACTIVITY_COLOURS[activity]})`,
            }}
          />
        ))}
      </div>
    </section>
  );
}
