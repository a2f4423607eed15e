import { expect, rowsOf, test } from "./fixtures";
import { costList, details, grid, press, showTab, totals } from "./profile_helpers";

// Futhark counts columns in bytes, and a tab moves to the next multiple of 8, plus 1.
const SOURCE = "-- größe\r\ndef main xs =\r\n\tlet é😀 = map f xs\r\n  in sum (scan g xs)\r\n";
const kernel = (name: string, duration: number, provenance: string) => ({
  name,
  duration,
  provenance,
  details: { kernel: name, grid: [64, 2, 1], block: [256, 1, 1], "shared memory": 128 },
});
const EVENTS = [
  kernel("main.segmap_1", 100, "p.fut:3:22-30"),
  kernel("main.segmap_1", 300, "p.fut:3:22-30"),
  kernel("main.scan_2", 250, "p.fut:4:11-20"),
  kernel("main.segred_3", 150, "p.fut:4:6-21"),
  { name: "copy_dev_to_host", duration: 200, provenance: "p.fut:4:6-21", details: {} },
];
const run = (runtimes: number[], events: unknown[]) => ({
  runtimes,
  bytes: { "space 'device'": 4096 },
  stderr: "Allocating 4096 bytes\nruntime: 1500\n",
  profiling: { memory: { "space 'device'": 4096 }, events },
});
const BENCH = {
  "p.fut": {
    datasets: {
      '#0 ("[1]")': run([10, 30], EVENTS.slice(0, 1)),
      large: run([1000, 1200, 2000], EVENTS),
      wrong: "Index [9] out of bounds\nBacktrace: p.fut:3",
    },
  },
};

test.beforeEach(async ({ open, write }) => {
  write("p.fut", SOURCE);
  await open("report", write("p.json", JSON.stringify(BENCH)));
});

test("exact characters are shaded, whatever the tabs, line ends and encodings", async ({ page }) => {
  const pieces = () =>
    page
      .locator(".piece")
      .evaluateAll((spans) => spans.map(({ textContent, dataset }) => [textContent, Number(dataset.value)]));
  expect(await pieces()).toEqual([
    ["map f xs", 400],
    ["sum (", 350],
    ["scan g xs", 600],
    [")", 350],
  ]);

  const hottest = page.locator(".piece", { hasText: "scan" });
  const colour = () => hottest.evaluate((span) => span.style.background);
  const relative = await colour();
  await expect(page.getByTestId("heat-legend")).toHaveText("060.0%");
  await press(page, "Fixed");
  await expect(page.getByTestId("heat-legend")).toHaveText("0100.0%");
  expect(await colour()).not.toBe(relative);
});

test("a range lists its cost centres, and a cost centre links to its ranges", async ({ page }) => {
  await page.locator(".piece", { hasText: "scan" }).click();
  expect(await costList(page, "Spent in")).toEqual([
    ["main.scan_2", 250],
    ["copy_dev_to_host", 200],
    ["main.segred_3", 150],
    ["Total", 600],
  ]);
  await expect(details(page)).toContainText("3 events · min 150 µs · mean 200 µs · max 250 µs");

  await details(page)
    .getByRole("link", { name: /segred/ })
    .click();
  expect(await costList(page, "Its source")).toEqual([["p.fut:4:6-21", 150]]);
  await details(page)
    .getByRole("link", { name: /p.fut:4/ })
    .last()
    .click();
  await expect(page.locator(".piece.marked")).toHaveText(["sum (", "scan g xs", ")"]);
});

test("functions have their events' statistics, and events their order and sizes", async ({ page }) => {
  await showTab(page, "Functions");
  expect((await rowsOf(grid(page, "Functions")))[0]).toMatchObject({
    name: "main.segmap_1",
    events: 2,
    mean: 200,
    min: 100,
    max: 300,
  });

  await showTab(page, "Events");
  const rows = await rowsOf(grid(page, "Events"));
  expect(rows.map(({ start, duration }) => [start, duration])).toEqual([
    [0, 100],
    [100, 300],
    [400, 250],
    [650, 150],
    [800, 200],
  ]);
  expect(rows[0]).toMatchObject({
    name: "main.segmap_1",
    grid: "64 × 2 × 1",
    block: "256 × 1 × 1",
    place: "p.fut:3:22-30",
  });
  await press(page, "Duration");
  expect((await rowsOf(grid(page, "Events"))).map(({ number }) => number)).toEqual([2, 3, 5, 4, 1]);
});

test("runs stand side by side, with their spread, their log and their failures", async ({ page }) => {
  await expect(totals(page)).toContainText("1.40 ms mean run time");
  await showTab(page, "Runs");
  expect(await rowsOf(grid(page, "Runs"))).toMatchObject([
    { name: 'p.fut/#0 ("[1]")', mean: 20, minimum: 10, maximum: 30, total: 100 },
    { name: "p.fut/large", mean: 1400, minimum: 1000, maximum: 2000, count: 3, total: 1000 },
    { name: expect.stringContaining("failed: Index [9] out of bounds"), mean: "–", total: "–" },
  ]);
  await expect(page.getByRole("img", { name: "1.00 ms to 2.00 ms, median 1.20 ms" })).toBeVisible();
  await expect(grid(page, "Log")).toContainText("Allocating 4096 bytes");

  await grid(page, "Runs").getByText("p.fut/wrong").click();
  await expect(page.locator("pre")).toContainText("Backtrace: p.fut:3");
  await page.getByLabel("Run", { exact: true }).selectOption({ index: 0 });
  await expect(totals(page)).toContainText("100 µs time");
});

test("sorted runs follow a change of metric", async ({ page, open, write }) => {
  const datasets = {
    many: run([1], EVENTS.slice(2, 4)),
    long: run([1], [kernel("k", 900, "p.fut:3:22-30")]),
  };
  await open("report", write("two.json", JSON.stringify({ "p.fut": { datasets } })), "#tab=runs");
  const figures = async () => (await rowsOf(grid(page, "Runs"))).map(({ total }) => total);
  await press(page, "Profiled time");
  expect(await figures()).toEqual([900, 400]);
  await page.getByLabel("Metric").selectOption("count");
  expect(await figures()).toEqual([2, 1]);
});

test("a line's statistics count only the events of the metric's layer", async ({ page, open }) => {
  await open("report", "tests/data/futhark/nested-multicore.json", "#tab=functions");
  await press(page, "By line");
  // Of its 14 events, the three tasks take 712, 900 and 1,616 microseconds.
  expect(await rowsOf(grid(page, "Lines"))).toMatchObject([{ events: 3, mean: 1076, min: 712, max: 1616 }]);
});

test("grids sort by size, and a narrow table keeps the end of an event's place", async ({
  page,
  open,
  write,
}) => {
  const provenance = "a/long/way/down/outer.fut:10:1-20->a/long/way/down/middle.fut:20:1-20->p.fut:3:22-30";
  const events = [9, 100, 20].map((side) => ({
    ...kernel("k", 1, provenance),
    details: { grid: [side, 2, 1] },
  }));
  await page.setViewportSize({ width: 800, height: 640 });
  await open(
    "report",
    write("grids.json", JSON.stringify({ "p.fut": { datasets: { one: run([1], events) } } })),
    "#tab=events",
  );
  await expect(page.getByRole("link", { name: "p.fut:3:22-30" }).first()).toBeInViewport({ ratio: 1 });
  await press(page, "Grid");
  expect((await rowsOf(grid(page, "Events"))).map((row) => row.grid)).toEqual([
    "100 × 2 × 1",
    "20 × 2 × 1",
    "9 × 2 × 1",
  ]);
});

test("the table of runs stays under the pointer when a run changes the header", async ({ page, open }) => {
  await open("report", "examples/futhark/signal.json", "#tab=runs");
  const rows = grid(page, "Runs").locator(".grid-body > [role=row]");
  const [before, finding] = [await rows.first().boundingBox(), page.getByRole("list", { name: "Findings" })];
  await expect(finding).toHaveCount(1);
  await rows.filter({ hasText: "small" }).dblclick();
  await expect(page.getByRole("row", { selected: true })).toContainText("small");
  await expect(finding).toHaveCount(0);
  expect(await rows.first().boundingBox()).toEqual(before);
});
