import type { ComponentChildren } from "preact";
import { go, useLink } from "../shell/link";
import { Segments } from "../ui/controls";
import { capitalised } from "../ui/units";
import { type Ledger, OWNERS, type Owner } from "./data";
import type { Filter } from "./filter";

export interface PanelProps {
  ledger: Ledger;
  filter: Filter;
}

interface Props {
  /** Its area in the dashboard's grid. */
  area: string;
  title: string;
  note?: string;
  controls?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ area, title, note, controls, children }: Props) {
  return (
    <section class="jobs-panel" style={{ gridArea: area }} aria-label={title}>
      <div class="jobs-panel-head">
        <h2>{title}</h2>
        <span class="muted elide" title={note}>
          {note}
        </span>
        {controls}
      </div>
      {children}
    </section>
  );
}

/** Whether a panel goes by user, account or queue, kept under `key` in the fragment, and the control for it. */
export function useOwner(key: string, label: string): [Owner, ComponentChildren] {
  const link = useLink();
  const by = OWNERS.find((owner) => owner === link[key]) ?? "user";
  const options = OWNERS.map((owner) => [owner, capitalised(owner)] as const);
  const control = (
    <Segments label={label} value={by} options={options} onChange={(owner) => go({ [key]: owner })} />
  );
  return [by, control];
}

export function Swatch({ colour }: { colour: string }) {
  return <span class="swatch" style={{ background: `var(${colour})` }} />;
}
