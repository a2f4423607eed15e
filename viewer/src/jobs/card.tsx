// One job: what `spent jobs --job` and `--advise` say of it.
import "./card.css";
import { useEffect, useRef } from "preact/hooks";
import { go, linkTo, linkToDocument } from "../shell/link";
import { baseName, countOf, formatQuantity } from "../ui/units";
import { clockText, type Ledger, OWNERS } from "./data";
import { type Figures, figuresOf, labelOf, nameOf, profilesOf } from "./listed";
import { hours } from "./totals";

/** The link's `job` for a listed job: its id, and `#2` for the second run of that id. */
export function jobKey({ ids }: Ledger, job: number): string {
  const earlier = ids.slice(0, job).filter((id) => id === ids[job]).length;
  return earlier === 0 ? ids[job] : `${ids[job]}#${earlier + 1}`;
}

export function jobAt({ ids }: Ledger, key: string | undefined): number | undefined {
  const [id, run = 1] = key?.split("#") ?? [];
  return [...ids.keys()].filter((job) => ids[job] === id)[Number(run) - 1];
}

function heldWords({ cores, gpus, nodes, core, billing, cost }: Figures, currency: string): string {
  const held = cores === null ? "an unknown number of cores" : countOf(cores, "core");
  return [
    held + (gpus ? ` and ${countOf(gpus, "GPU")}` : "") + (nodes ? ` on ${countOf(nodes, "node")}` : ""),
    core !== null && `${formatQuantity(hours(core), "hours")} core-hours`,
    billing !== null && billing !== core && `${formatQuantity(hours(billing), "hours")} billing-hours`,
    cost !== null && `cost ${formatQuantity(cost, "money")} ${currency}`.trim(),
  ]
    .filter(Boolean)
    .join(" · ");
}

const bounded = (words: string, isBound: boolean) =>
  isBound ? `at least ${words}; the logs show only a part` : words;

function askedWords(used: number | null, held: number | null, unit: string): string {
  const amount = used === null ? "unknown" : formatQuantity(used, unit);
  if (held === null) return used === null ? amount : `${amount}; the request is unknown`;
  return `${amount}${used === null ? "," : ""} of ${formatQuantity(held, unit)} asked for`;
}

function cpuWords({ cpuUsed, cpuIsBound, cpuEfficiency, cores, wall }: Figures): string {
  if (cpuUsed === null) return "unknown";
  const time = bounded(`${formatQuantity(cpuUsed, "seconds")} of CPU time`, cpuIsBound);
  if (cpuEfficiency === null) return time;
  return `${(cpuUsed / wall).toFixed(1)} of ${countOf(cores ?? 0, "core")} busy on average, ${time}`;
}

function gpuWords({ gpuEfficiency, gpuIsPeak }: Figures): string {
  if (gpuEfficiency === null) return "unknown";
  if (gpuEfficiency === 0) return "never busy";
  return gpuIsPeak ? "at the peak; the mean is not in the logs" : "busy on average";
}

function Line({ label, share, children }: { label: string; share?: number | null; children: string }) {
  return (
    <>
      <dt>{label}</dt>
      <dd>
        {typeof share === "number" && (
          <>
            <b>{formatQuantity(share, "fraction")}</b> <meter
              aria-label={`${label} used`}
              value={share}
            />{" "}
          </>
        )}
        {children}
      </dd>
    </>
  );
}

function Advice({ ledger, job }: { ledger: Ledger; job: number }) {
  const text = ledger.advice?.[ledger.job("advice")[job]];
  const missing = ledger.advice
    ? `Too few runs for advice, which needs ${ledger.fewestRuns} that completed or ran out of something.`
    : "An anonymised page has no advice, since it leaves out how jobs asked for their resources.";
  return (
    <>
      <h3>What to ask for next time</h3>
      {text ? <pre tabIndex={0}>{text}</pre> : <p class="muted">{missing}</p>}
    </>
  );
}

export function JobCard({ ledger, job }: { ledger: Ledger; job: number }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const [one, name] = [figuresOf(ledger, job), nameOf(ledger, job)];
  const title = [`Job ${ledger.ids[job]}`, name].filter(Boolean).join(" · ");
  const waited =
    one.wait === null
      ? ""
      : one.wait === 0
        ? ", at once"
        : `, after waiting ${formatQuantity(one.wait, "seconds")}`;
  const close = () => go({ job: undefined });
  return (
    <dialog ref={dialog} class="job-card" aria-label={title} onClose={close}>
      <header>
        <h2>{title}</h2>
        <button type="button" onClick={close}>
          Close
        </button>
      </header>
      <p class="muted">{OWNERS.map((owner) => `${owner} ${labelOf(ledger, owner, job)}`).join(" · ")}</p>
      <dl>
        <Line label="State">{ledger.endings[ledger.job("ending")[job]]}</Line>
        {one.start !== null && <Line label="Started">{clockText(one.start, 19) + waited}</Line>}
        <Line label="Held">{heldWords(one, ledger.currency)}</Line>
        <Line label="CPU" share={one.cpuEfficiency}>
          {cpuWords(one)}
        </Line>
        <Line label="Memory" share={one.memoryEfficiency}>
          {bounded(askedWords(one.memoryUsed, one.memoryHeld, "bytes"), one.memoryIsBound)}
        </Line>
        {Boolean(one.gpus) && (
          <Line label="GPU" share={one.gpuEfficiency}>
            {gpuWords(one)}
          </Line>
        )}
        <Line label="Walltime" share={one.wallEfficiency}>
          {askedWords(one.wall, one.wallHeld, "seconds")}
        </Line>
        {one.energy !== null && (
          <Line label="Energy">{`${formatQuantity(one.energy, "hours")} kWh, ${one.energyIsEstimate ? "estimated" : "measured"}`}</Line>
        )}
      </dl>
      <Advice {...{ ledger, job }} />
      <p class="job-card-links">
        {name && (
          <a href={linkTo({ job: undefined, q: undefined, name, user: labelOf(ledger, "user", job) })}>
            Show all its runs&nbsp;→
          </a>
        )}
        {profilesOf(ledger, job).map((profile) => (
          <a key={profile.document} href={linkToDocument(profile.document)}>
            Show its lines in {baseName(profile.name) || profile.name}&nbsp;→
          </a>
        ))}
      </p>
    </dialog>
  );
}
