// Choosing the time by typing dates, or from a list of months, weeks and days.
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { go } from "../shell/link";
import { boundary, clockText, DAY, type Ledger, periodAt, periodsText } from "./data";
import type { PanelProps } from "./panel";

const MOST_DAYS = 100;
/** 1 January 1970 was a Thursday. */
const mondayOf = (time: number) => (Math.floor((time / DAY + 3) / 7) * 7 - 3) * DAY;
const month = new Intl.DateTimeFormat("en-GB", { month: "long", year: "numeric", timeZone: "UTC" });
const UNITS: Record<string, (time: number) => string> = {
  Months: (time) => month.format(time * 1000),
  Weeks: (time) => `Week of ${clockText(mondayOf(time), 10)}`,
  Days: (time) => clockText(time, 10),
};

/** Each name with its first and last period; none if some period lies under two names. */
function stretches(ledger: Ledger, nameAt: (time: number) => string): [string, string][] {
  const found = new Map<string, [number, number]>();
  for (const [period, start] of ledger.periodStart.entries()) {
    const name = nameAt(start);
    if (name !== nameAt(Math.max(start, boundary(ledger, period + 1) - 1))) return [];
    found.set(name, [found.get(name)?.[0] ?? period, period]);
  }
  return [...found].map(([name, periods]) => [name, periods.join("-")]);
}

interface DateProps {
  label: string;
  date: string;
  min: string;
  max: string;
  onChoose(midnight: number): void;
}

function DateField({ label, date, min, max, onChoose }: DateProps) {
  const field = useRef<HTMLInputElement>(null);
  const show = () => {
    if (field.current) field.current.value = date;
  };
  // Setting the value would spoil a date that is half typed.
  useLayoutEffect(() => {
    if (field.current !== document.activeElement) show();
  }, [date]);
  return (
    <input
      ref={field}
      type="date"
      aria-label={label}
      {...{ min, max }}
      onBlur={show}
      onChange={({ currentTarget: { value, validity, valueAsNumber } }) => {
        if (value && validity.valid) onChoose(valueAsNumber / 1000);
      }}
    />
  );
}

export function PeriodChoice({ ledger, filter }: PanelProps) {
  const count = ledger.periodStart.length;
  const groups = useMemo(
    () =>
      Object.entries(UNITS)
        .map(([unit, nameAt]) => [unit, stretches(ledger, nameAt)] as const)
        .filter(([unit, { length }]) => length > 1 && (unit !== "Days" || length <= MOST_DAYS)),
    [ledger.periodStart],
  );
  if (count === 0) return null;
  const [first, last] = filter.periods ?? [0, count - 1];
  const chosen = filter.periods?.join("-") ?? "";
  const isOffered = groups.some(([, options]) => options.some(([, value]) => value === chosen));
  const [min, max] = [boundary(ledger, 0), boundary(ledger, count) - 1].map((time) => clockText(time, 10));
  return (
    <>
      <label class="select">
        <span>Period</span>
        <select
          aria-label="Period"
          value={chosen}
          onChange={({ currentTarget }) => {
            const [from, to] = currentTarget.value.split("-");
            go({ from, to });
          }}
        >
          <option value="">all</option>
          {chosen && !isOffered && <option value={chosen}>{periodsText(ledger, first, last)}</option>}
          {groups.map(([unit, options]) => (
            <optgroup key={unit} label={unit}>
              {options.map(([name, value]) => (
                <option key={name} value={value}>
                  {name}
                </option>
              ))}
            </optgroup>
          ))}
        </select>
      </label>
      <span class="jobs-dates">
        <DateField
          label="From"
          date={clockText(boundary(ledger, first), 10)}
          {...{ min, max }}
          onChoose={(day) =>
            go({ from: periodAt(ledger, day), to: Math.max(last, periodAt(ledger, day + DAY - 1)) })
          }
        />
        to
        <DateField
          label="To"
          date={clockText(boundary(ledger, last + 1) - 1, 10)}
          {...{ min, max }}
          onChoose={(day) =>
            go({ from: Math.min(first, periodAt(ledger, day)), to: periodAt(ledger, day + DAY - 1) })
          }
        />
        <span class="muted">{ledger.zone}</span>
      </span>
    </>
  );
}
