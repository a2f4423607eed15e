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

/** The least value shown at a scale, its size and its symbol. */
type Scale = readonly [from: number, size: number, symbol: string];

const BYTE_SCALES = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"].map(
  (symbol, step): Scale => [step === 0 ? 0 : 999.5 * 1024 ** (step - 1), 1024 ** step, symbol],
);
const TIME_SCALES: Scale[] = [
  [0, 1e-9, "ns"],
  [999.5e-9, 1e-6, "µs"],
  [999.5e-6, 1e-3, "ms"],
  [0.9995, 1, "s"],
  [120, 60, "min"],
  [7200, 3600, "h"],
  [100 * 3600, 86400, "d"],
];

function withSeparators(value: number, decimals: number): string {
  // toFixed takes an exact tie away from zero, and C++ to the even digit.
  const halves = value * 2 ** (decimals + 1);
  const tie = Number.isInteger(halves) && halves % 2 !== 0;
  const scale = 10 ** decimals;
  const rounded = tie ? (2 * Math.round((value * scale) / 2)) / scale : value;
  return rounded.toFixed(decimals).replace(/\B(?=(\d{3})+(\.|$))/g, ",");
}

function threeFigures(value: number): string {
  const size = Math.abs(value);
  return withSeparators(value, size === 0 || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2);
}

function scaled(value: number, scales: Scale[]): string {
  if (value === 0) return "0";
  const step = scales.filter(([from]) => Math.abs(value) >= from).length - 1;
  const [, size, symbol] = scales[step];
  return `${step === 0 ? withSeparators(value / size, 0) : threeFigures(value / size)} ${symbol}`;
}

const formatPercent = (percent: number) =>
  percent > 0 && percent < 0.05 ? "<0.1%" : `${withSeparators(percent, 1)}%`;

export const formatCount = (value: number): string =>
  Number.isInteger(value) ? withSeparators(value, 0) : threeFigures(value);

/** For people, to three figures: "1.24 s", "431 MiB", "12,400", "58.1%". Unknown is a dash. */
export function formatQuantity(value: number | null, unit: string): string {
  if (value === null || !Number.isFinite(value)) return "–";
  const seconds = secondsIn(unit);
  if (seconds) return scaled(value * seconds, TIME_SCALES);
  if (unit === "bytes") return scaled(value, BYTE_SCALES);
  if (unit === "percent") return formatPercent(value);
  if (unit === "fraction") return formatPercent(100 * value);
  if (unit === "hours") return threeFigures(value);
  if (unit === "money") return withSeparators(value, 2);
  return unit === "plain" ? String(value) : formatCount(value);
}

/** What stands before a figure that is an estimate; nothing before any other, or before 0. */
export const estimateMark = (value: number | null, estimated = false): string =>
  estimated && value ? "≈ " : "";

/** "1 sample", "1,200 samples". */
export const countOf = (value: number, noun: string): string =>
  `${formatCount(value)} ${noun}${value === 1 ? "" : "s"}`;

/** part / whole, and 0 of nothing. */
export const share = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);

export const formatShare = (part: number, whole: number): string =>
  formatQuantity(share(part, whole), "fraction");

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const baseName = (path: string): string => path.replace(/^.*[/\\]/s, "");
