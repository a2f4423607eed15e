import { answer, expect, rowsOf, test } from "./fixtures";
import {
  chartPoint,
  dragChart,
  frameAt,
  grid,
  lineCosts,
  MiB,
  press,
  selectedLine,
  showTab,
  tooltipOf,
  totals,
  writeModel,
} from "./profile_helpers";

/** Five censuses a second apart: one band is steady, one grows by 1,000 bytes a second and one is a spike. */
function heapProfile(): string {
  const censuses = [0, 1, 2, 3, 4].map((time) => {
    const spike = time === 1 ? "spike\t6000\n" : "";
    return `BEGIN_SAMPLE ${time}.0\nsteady\t5000\nleak\t${time * 1000}\n${spike}END_SAMPLE ${time}.0\n`;
  });
  const header = 'JOB "made up"\nDATE "Mon Mar  2 10:00 2026"\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n';
  return header + censuses.slice(0, 3).join("") + "MARK 2.5\n".concat(...censuses.slice(3));
}

test("dragging over the heap restricts every view to that time", async ({ page, open, write }) => {
  await open("report", writeModel(write), "#tab=memory");
  await expect(page.getByText("Garbage collector running")).toBeVisible();
  await page.mouse.move(...(await chartPoint(page, 0.38, 0.5)));
  expect(await tooltipOf(page)).toMatchObject({
    name: "8.00 MiB in vectors",
    Running: "c",
    Line: "model.R:3",
  });

  // The samples that start at 50, 60 and 70 ms.
  await dragChart(page, 0.45, 0.75);
  await expect(totals(page)).toContainText("30.0 ms time (30.0% of all)");
  expect((await rowsOf(grid(page, "Lines")))[0]).toMatchObject({ self: MiB });
  await showTab(page, "Explore");
  expect(await lineCosts(page, "time")).toEqual({ 6: 30000, 9: 30000 });
  await press(page, "In time order");
  expect(await frameAt(page, 0.05, 1)).toMatchObject({ name: "fit", Time: "30.0 ms (100.0%)" });
  await page.getByRole("button", { name: /^Undo: Time/ }).click();
  await expect(totals(page)).toContainText("100 ms time");
});

test("the band that the finding calls growing has the most growth", async ({ page, open }) => {
  await open("report", "examples/leak/leak.hp", "#bands=growth");
  const [first] = await rowsOf(grid(page, "Bands"));
  expect(first.name).toContain("record/main.table");
  expect(first.growth).toBeGreaterThan(70 * MiB);
});

test("bands are stacked by size or growth, and one can be isolated", async ({ page, open, write }) => {
  await open("report", write("made-up.hp", heapProfile()));
  await expect(totals(page)).toContainText("11.7 KiB");
  expect(await rowsOf(grid(page, "Bands"))).toEqual([
    { name: "spike", peak: 6000, mean: 1200, growth: 0 },
    { name: "steady", peak: 5000, mean: 5000, growth: 0 },
    { name: "leak", peak: 4000, mean: 2000, growth: 4000 },
  ]);
  const bandAt = async (across: number, up: number) => {
    await page.mouse.move(...(await chartPoint(page, across, up)));
    return tooltipOf(page);
  };
  expect(await bandAt(0.25, 0.1)).toMatchObject({ name: "spike", Live: "5.86 KiB (50.0%)", Time: "1.00 s" });
  expect(await bandAt(0.75, 0.1)).toMatchObject({ name: "steady", "Whole heap": "7.81 KiB" });

  await press(page, "By growth");
  expect((await rowsOf(grid(page, "Bands"))).map(({ name }) => name)).toEqual(["leak", "spike", "steady"]);
  await page.mouse.click(...(await chartPoint(page, 0.75, 0.1)));
  expect(await bandAt(0.99, 0.9)).toMatchObject({ name: "leak", Live: "3.91 KiB" });
  await press(page, "Show all bands");

  await dragChart(page, 0.4, 0.9);
  expect(await rowsOf(grid(page, "Bands"))).toMatchObject([{ name: "steady" }, { name: "leak", peak: 3000 }]);
  await expect(totals(page)).toContainText("7.81 KiB");
  expect(page.url()).not.toContain("fn=");
});

test("an eventlog's bands have the command line's peaks, its markers and a link to their source", async ({
  page,
  open,
}) => {
  const file = "examples/leak/leak.eventlog";
  const { rows } = answer("top", file, "-n", "6");
  await open("report", file);
  expect((await rowsOf(grid(page, "Bands"))).slice(0, 6)).toMatchObject(
    rows.map(({ name, self }) => ({ name, peak: self })),
  );
  await expect(page.getByText(/\d+ other bands/)).toBeVisible();
  await page.mouse.move(...(await chartPoint(page, 0.6, 0.1)));
  expect(await tooltipOf(page)).toMatchObject({ "Last marker": "report" });

  await grid(page, "Bands").getByRole("link").first().click();
  await expect(selectedLine(page)).toHaveText(`${rows[0].line}`);
});

test("a drag between two readings takes in its neighbours", async ({ page, open, write }) => {
  await open("report", write("made-up.hp", heapProfile()));
  await dragChart(page, 0.55, 0.7);
  // The censuses at 2 s and 3 s; the second has 8,000 bytes.
  await expect(totals(page)).toContainText("7.81 KiB peak heap");
  await expect(page.locator(".crumb")).toContainText("Time: 2.00 s to 3.00 s");

  await open("report", writeModel(write), "#tab=memory&from=32000&to=38000");
  await expect(totals(page)).toContainText("8.00 MiB peak");
});

test("a band keeps its colour in any order and stretch of time", async ({ page, open, write }) => {
  await open("report", write("made-up.hp", heapProfile()));
  const rows = grid(page, "Bands").locator("[data-column=name]");
  const colour = () => rows.filter({ hasText: "leak" }).locator(".swatch").getAttribute("style");
  const before = await colour();
  await press(page, "By growth");
  await expect(rows.last()).not.toHaveText("leak");
  expect(await colour()).toBe(before);
  await dragChart(page, 0.4, 0.9);
  await expect(rows).toHaveCount(2);
  expect(await colour()).toBe(before);
});
