import type { ComponentChildren } from "preact";
import type { Ledger } from "./data";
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

export function Swatch({ colour }: { colour: string }) {
  return <span class="swatch" style={{ background: `var(${colour})` }} />;
}
