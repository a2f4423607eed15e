import { answer, expect, rowsOf, test } from "./fixtures";
import { grid, showTab, totals } from "./profile_helpers";

/** The faults are on no timeline, so they reach the page by another way than the samples. */
const THREADS = `solver 70 10.000: 1000000 cpu-clock:\n\t1 scatter (/a)\n\t2 main (/a)\n
solver 71 10.010: 3000000 cpu-clock:\n\t3 listen (/a)\n
logger 90 10.020: 500000 cpu-clock:\n\t4 flush (/b)\n
solver 71 10.030: 5 faults:\n\t5 touch (/a)\n
logger 90 10.035: 2 faults:\n\t5 touch (/a)\n
solver 70 10.040: 1000000 cpu-clock:\n\t6 gather (/a)\n\t2 main (/a)\n
`;

const figures = (rows) => rows.map(({ name, self }) => [`${name}`.match(/^[a-z]+( \d+)?/)?.[0], self]);

test("picking tracks restricts every view, as --track does", async ({ page, open, write }) => {
  const file = write("all.perf", THREADS);
  await open("report", file, "#tab=tracks");
  const expected = [
    ["solver 71", 3000],
    ["solver 70", 2000],
    ["logger 90", 500],
  ];
  expect(figures(await rowsOf(grid(page, "Tracks")))).toEqual(expected);
  expect(figures(answer("top", "--by", "track", file).rows)).toEqual(expected);

  for (const name of ["solver 71", "solver 70"]) await grid(page, "Tracks").getByText(name).click();
  await expect(totals(page)).toContainText("5.00 ms");
  await expect(page.getByText("Tracks: 2 of 3")).toBeVisible();
  await showTab(page, "Functions");
  for (const metric of ["time", "faults_period"]) {
    await page.getByLabel("Metric").selectOption(metric);
    const { rows } = answer("top", file, "--track", "solver", "--metric", metric);
    await expect
      .poll(async () => (await rowsOf(grid(page, "Functions"))).map(({ self, total }) => [self, total]))
      .toEqual(rows.map(({ self, total }) => [self, total]));
  }
});

test("the tracks' costs follow the window and the filters", async ({ page, open, write }) => {
  await open("report", write("all.perf", THREADS), "#tab=tracks&from=5000&to=50000&ignore=flush");
  expect(figures(await rowsOf(grid(page, "Tracks")))).toEqual([
    ["solver 71", 3000],
    ["solver 70", 1000],
    ["logger 90", 0],
  ]);
});

test("a page written with --track holds no other track, and says so", async ({ page, open, write }) => {
  await open("report", write("all.perf", THREADS), "--track", "logger", "#tab=functions");
  await expect(page.getByText("--track logger")).toBeVisible();
  expect((await rowsOf(grid(page, "Functions"))).map(({ self }) => self)).toEqual([500]);
});
