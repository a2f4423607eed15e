import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { answer, expect, expectAccessible, rowsOf, settled, test } from "./fixtures";
import { grid, showTab, totals } from "./profile_helpers";

const span = (name, pid, tid, ts, dur) => ({ ph: "X", name, pid, tid, ts, dur });
/** Over one second: main loads for the first half, and two threads of another process work in the second. */
const TRACE = JSON.stringify([
  span("main", 1, 1, 0, 1e6),
  span("load", 1, 1, 0, 5e5),
  span("work", 2, 2, 5e5, 5e5),
  span("work", 2, 3, 5e5, 2e5),
  { ph: "i", name: "loaded", pid: 1, tid: 1, ts: 5e5 },
  { ph: "C", name: "queue", pid: 1, tid: 1, ts: 0, args: { value: 7 } },
]);

const timeline = (page) => page.getByRole("application", { name: "Timeline" });
const selves = async (page) =>
  Object.fromEntries((await rowsOf(grid(page, "Functions"))).map(({ name, self }) => [name, self]));

/** The point of the plot at a fraction of its width, beside a row's label. */
async function pointAt(page, fraction, label, below = 0) {
  const [plot, row] = [await timeline(page).locator("canvas").boundingBox(), await label.boundingBox()];
  return [plot.x + fraction * plot.width, row.y + 10 + below] as const;
}

test("a dragged stretch counts the part of each span that lies in it", async ({ page, open, write }) => {
  await open("report", write("t.json", TRACE), "#tab=timeline");
  const label = timeline(page).getByText("Markers");
  await page.mouse.move(...(await pointAt(page, 0.25, label)));
  await page.mouse.down();
  await page.mouse.move(...(await pointAt(page, 0.6, label)), { steps: 4 });
  await page.mouse.up();
  await expectAccessible(page);
  await showTab(page, "Functions");
  const { load, main, work } = await selves(page);
  expect([load, main, work].map((time) => Math.round(time / 1e4))).toEqual([25, 10, 20]);
  await page.goBack();
  await page.goBack();
  await expect(totals(page)).toContainText("1.70 s");
});

test("a process's tracks are picked together", async ({ page, open, write }) => {
  await open("report", write("t.json", TRACE), "#tab=timeline");
  await page.getByRole("checkbox", { name: "Restrict every view to Process 2", exact: true }).check();
  await expect(page.getByText("Tracks: 2 of 3")).toBeVisible();
  await expect(totals(page)).toContainText("700 ms");
});

test("a track opens into its calls, which zoom and select", async ({ page, open, write }) => {
  await open("report", write("t.json", TRACE), "#tab=timeline");
  await page.mouse.move(...(await pointAt(page, 0.5, timeline(page).getByText("Queue"))));
  await expect(page.getByRole("tooltip")).toContainText("Queue7");
  const track = page.getByRole("button", { name: "thread 1 of process 1" });
  await track.click();
  await settled(page);
  await page.mouse.move(...(await pointAt(page, 0.45, track, 41)));
  await expect(page.getByRole("tooltip")).toContainText(/^load.*Called bymain/);
  await timeline(page).press("+");
  await timeline(page).press("a");
  await settled(page);
  // The sight is now 0.15 to 0.65 s, so load reaches to 70% of it.
  await page.mouse.click(...(await pointAt(page, 0.65, track, 41)));
  await expect(page).toHaveURL(/fn=load/);
});

test("a recording leads with its verdict and the parts of its held time", async ({ page, open }) => {
  const { held } = answer("examples/parallel/before");
  await open("report", "examples/parallel/before");
  await page.getByRole("listitem").filter({ hasText: held.verdict }).getByRole("link").click();
  const idle = ((100 * held.parts.idle) / held.core_seconds).toFixed(1);
  await expect(page.getByRole("region", { name: "Held time" })).toContainText(`Idle ${idle}%`);
  await expect(timeline(page)).toContainText("Busy coresof 2");
  await expectAccessible(page);
});

test("a long trace of many tracks is thinned, says so, and keeps its totals", async ({
  page,
  open,
  write,
}) => {
  const events = Array.from({ length: 300_000 }, (_, index) => {
    const [tid, turn] = [index % 1000, Math.floor(index / 1000)];
    return span(
      turn % 4 === 0 ? "rare" : "usual",
      1,
      tid,
      turn * 10 + tid / 1000,
      1 + ((index * 7919) % 8000) / 1000,
    );
  });
  const file = write("long.json", JSON.stringify(events));
  await open("report", file, "#tab=timeline");
  expect(statSync(fileURLToPath(page.url())).size).toBeLessThan(10e6);
  await expect(page.getByText("300,000 spans were joined")).toBeVisible();
  expect(await page.getByRole("checkbox").count()).toBeLessThan(60);
  await showTab(page, "Functions");
  expect((await selves(page)).rare).toBeCloseTo(answer("top", file).rows[1].self, 6);
  await showTab(page, "Tracks");
  const [busiest] = answer("top", file, "--by", "track").rows;
  expect((await rowsOf(grid(page, "Tracks")))[0].self).toBeCloseTo(busiest.self, 6);
  await grid(page, "Tracks").getByText(busiest.name, { exact: true }).click();
  await showTab(page, "Functions");
  await expect(grid(page, "Functions")).toContainText("≈");
});
