// The twin of src/profile/growth.h.

/** The bytes of a band in the censuses that have it, in order. */
export type Readings = [census: number, bytes: number][];

/** How far a band climbs to its peak if it keeps growing, and else 0. */
export function steadyGrowth(readings: Readings, censuses: number): number {
  const [top, peak] = readings.reduce((most, reading) => (reading[1] > most[1] ? reading : most), [0, 0]);
  const foot = Math.max(0, (readings.find(([, bytes]) => bytes > peak / 20)?.[0] ?? 0) - 1);
  const climb = top - foot + 1;
  if (climb < Math.max(Math.floor(censuses / 5), 4)) return 0;
  const sumOver = (first: number, end: number) =>
    readings.reduce((sum, [census, bytes]) => (census >= first && census < end ? sum + bytes : sum), 0);
  let before = -peak;
  for (let quarter = 0; quarter < 4; quarter++) {
    const [first, end] = [quarter, quarter + 1].map((done) => foot + Math.floor((climb * done) / 4));
    const mean = sumOver(first, end) / (end - first);
    if (mean < before + peak / 10) return 0;
    before = mean;
  }
  return peak - sumOver(foot, foot + 1);
}
