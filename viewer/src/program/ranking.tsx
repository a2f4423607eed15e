import { go } from "../shell/link";
import { Table } from "../ui/table";
import { countOf, share } from "../ui/units";
import { titleOf } from "./cards";
import { kernelsLink } from "./kernels";
import type { Step } from "./model";
import { type PaneProps, selectingStep } from "./selection";

const MOST_ROWS = 7;

/** The operations by the time of their kernels. */
export function Ranking({ program, selected }: PaneProps) {
  const name = (step: Step) => (
    <>
      {titleOf(step)}
      {(step.shared_by ?? 0) > 1 && (
        <span
          class="badge"
          title={`The log cannot split this time between ${countOf(step.shared_by ?? 0, "equal operation")}`}
        >
          shared by {step.shared_by}
        </span>
      )}
    </>
  );
  const kernels = (step: Step) => {
    const href = kernelsLink(program, step);
    return href && <a href={href}>Kernels&nbsp;→</a>;
  };
  return (
    <Table<Step>
      label="Operations"
      rows={program.timedSteps}
      maxRows={MOST_ROWS}
      columns={[
        { id: "name", heading: "Operation", grow: 1.7, value: titleOf, render: name },
        {
          id: "time",
          heading: "Time",
          unit: "microseconds",
          value: ({ time }) => time,
          share: ({ time }) => share(time ?? 0, program.kernelTime),
        },
        { id: "line", heading: "Line", unit: "plain", width: 52, optional: true, value: ({ line }) => line },
        {
          id: "code",
          heading: "Code",
          grow: 1.6,
          optional: true,
          value: ({ code }) => code,
          render: ({ code }) => <code>{code}</code>,
        },
        kernelsLink(program, program.timedSteps[0]) !== undefined && {
          id: "kernels",
          heading: "Log",
          width: 84,
          optional: true,
          value: () => null,
          render: kernels,
        },
      ]}
      sort={{ id: "time", descending: true }}
      selected={({ id }) => id === selected}
      onSelect={({ id }) => go(selectingStep(id))}
    />
  );
}
