// Shows what src/views/html/profile/bill.cpp writes.
import "./bill.css";
import type { Finding } from "../shell/header";
import { linkToDocument } from "../shell/link";
import { Table } from "../ui/table";
import { countOf, formatQuantity, share } from "../ui/units";

export interface Bill {
  jobs: number;
  core_hours: number;
  rate: number | null;
  cost: number | null;
  headline: string;
  notes: string[];
  /** The costliest lines or functions, each with its label as the text. */
  places: Finding[];
  placeHours: number[];
  rest: { label: string; core_hours: number }[];
  jobsDocument: number;
}

interface Row {
  label: string;
  hours: number;
  href?: string;
}

export const billFinding = ({ headline, places: [top] }: Bill): Finding => ({
  rule: "price",
  text: headline,
  file: top?.file ?? null,
  line: top?.line ?? null,
  name: top?.name ?? null,
});

interface Props {
  bill: Bill;
  /** The index of the profile's document. */
  document: number;
  linkOf(place: Finding): string | undefined;
}

export function BillSheet({ bill, document, linkOf }: Props) {
  const rows: Row[] = [
    ...bill.places.map((place, index) => ({
      label: place.text,
      hours: bill.placeHours[index],
      href: linkOf(place),
    })),
    ...bill.rest.map(({ label, core_hours }) => ({ label: `(${label})`, hours: core_hours })),
  ];
  const { rate } = bill;
  return (
    <div class="scroll bill" tabIndex={0}>
      <h2>
        The bill: {formatQuantity(bill.core_hours, "hours")} core-hours
        {bill.cost !== null && `, costing ${formatQuantity(bill.cost, "money")}`}
      </h2>
      {bill.notes.map((note) => (
        <p key={note}>{note}</p>
      ))}
      <p>
        <a href={linkToDocument(bill.jobsDocument, { profile: document })}>
          Show the {bill.jobs === 1 ? "job" : countOf(bill.jobs, "job")}&nbsp;→
        </a>
      </p>
      <Table
        label="Bill"
        rows={rows}
        maxRows={rows.length}
        columns={[
          {
            id: "where",
            heading: "Where",
            value: (row) => row.label,
            render: ({ label, href }) => (href ? <a href={href}>{label}</a> : label),
          },
          {
            id: "hours",
            heading: "Core-hours",
            unit: "hours",
            width: 240,
            value: (row) => row.hours,
            share: (row) => share(row.hours, bill.core_hours),
          },
          rate !== null && { id: "cost", heading: "Cost", unit: "money", value: (row) => row.hours * rate },
        ]}
      />
    </div>
  );
}
