// The twin of src/base/units.cpp: the page and the terminal spell a number the same way.

const SECONDS_IN: Record<string, number> = {
  nanoseconds: 1e-9,
  microseconds: 1e-6,
  milliseconds: 1e-3,
  seconds: 1,
};

/** How many seconds one of this unit is; undefined if it is no unit of time. */
export const secondsIn = (unit: string): number | undefined =>
  Object.hasOwn(SECONDS_IN, unit) ? SECONDS_IN[unit] : undefined;

const grouped = (digits: string) => digits.replace(/\B(?=(\d{3})+(\.|$))/g, ",");

function threeFigures(value: number): string {
  const size = Math.abs(value);
  return grouped(value.toFixed(size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2));
}

function formatSeconds(seconds: number): string {
  const size = Math.abs(seconds);
  if (size === 0) return "0 s";
  if (size < 0.9995e-6) return `${threeFigures(seconds * 1e9)} ns`;
  if (size < 0.9995e-3) return `${threeFigures(seconds * 1e6)} µs`;
  if (size < 0.9995) return `${threeFigures(seconds * 1e3)} ms`;
  if (size < 120) return `${threeFigures(seconds)} s`;
  if (size < 7200) return `${threeFigures(seconds / 60)} min`;
  return `${threeFigures(seconds / 3600)} h`;
}

function formatBytes(bytes: number): string {
  const names = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  let step = 0;
  while (step < names.length - 1 && Math.abs(bytes) / 1024 ** step >= 999.5) step++;
  return `${step === 0 ? bytes.toFixed(0) : threeFigures(bytes / 1024 ** step)} ${names[step]}`;
}

export const formatCount = (value: number): string =>
  Number.isInteger(value) ? grouped(value.toFixed(0)) : threeFigures(value);

/** For people, to three figures: "1.24 s", "431 MiB", "12,400", "58.1%". Unknown is a dash. */
export function formatQuantity(value: number | null, unit: string): string {
  if (value === null || !Number.isFinite(value)) return "–";
  const seconds = secondsIn(unit);
  if (seconds) return formatSeconds(value * seconds);
  if (unit === "bytes") return formatBytes(value);
  if (unit === "percent") return `${value.toFixed(1)}%`;
  if (unit === "fraction") return `${(value * 100).toFixed(1)}%`;
  if (unit === "money") return grouped(value.toFixed(2));
  if (unit === "plain") return String(value);
  return formatCount(value);
}

/** "1 sample", "1,200 samples". */
export const countOf = (value: number, noun: string): string =>
  `${formatCount(value)} ${noun}${value === 1 ? "" : "s"}`;

/** part / whole, and 0 of nothing. */
export const share = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);

export const formatShare = (part: number, whole: number): string =>
  formatQuantity(share(part, whole), "fraction");

export const baseName = (path: string): string => path.replace(/^.*[/\\]/s, "");
