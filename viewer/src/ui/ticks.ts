import { formatQuantity, secondsIn } from "./units";

/** 1, 2 and 5 times each power of ten from `low` up to `high`. */
function decades(low: number, high: number): number[] {
  const powers = Array.from({ length: high - low }, (_, index) => low + index);
  return powers.flatMap((power) => [1, 2, 5].map((digit) => Number(`${digit}e${power}`)));
}

const BYTES = Array.from({ length: 60 }, (_, power) => 2 ** power);
const SECONDS = [
  ...decades(-9, 1),
  10,
  30,
  60,
  120,
  300,
  600,
  1800,
  ...[1, 2, 6, 12].map((hours) => hours * 3600),
  ...decades(0, 6).map((days) => days * 86400),
];

/** The distances between ticks that read as round numbers in this unit, smallest first. */
export function tickSteps(unit: string): number[] {
  const seconds = secondsIn(unit);
  if (seconds) return SECONDS.map((step) => Number((step / seconds).toPrecision(6)));
  return unit === "bytes" ? BYTES : decades(unit === "count" || unit === "plain" ? 0 : -3, 19);
}

/** A round number on an axis, without the zeros that would pad it to three figures. */
export const formatTick = (value: number, unit: string): string =>
  formatQuantity(value, unit).replace(/\.0+(?=\D|$)|(?<=\.\d*[1-9])0+(?=\D|$)/, "");
