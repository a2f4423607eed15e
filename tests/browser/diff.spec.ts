import type { Page } from "@playwright/test";
import { answer, expect, expectAccessible, rowsOf, settled, test } from "./fixtures";

const HOSTILE = "<img src=x onerror=alert(1)>";

function rprof(counts: Record<string, number>): string {
  const samples = Object.entries(counts).map(([name, count]) => `"${name}" "main" \n`.repeat(count));
  return `sample.interval=10000\n${samples.join("")}`;
}

// With room for both sides, the second row of the flame graph is fit 40%, gone 30%, read 20%, HOSTILE 10%.
const BEFORE = rprof({ fit: 100, gone: 300, read: 200 });
const AFTER = rprof({ fit: 400, read: 195, [HOSTILE]: 100 });
const SECOND_ROW = 41;

const table = (page: Page) => page.getByRole("grid", { name: "Changes by function" });
const names = async (page: Page) => (await rowsOf(table(page))).map(({ name }) => name);

async function pointAt(page: Page, across: number) {
  await settled(page);
  const canvas = page.locator("canvas");
  const { width } = (await canvas.boundingBox()) as { width: number };
  await canvas.hover({ position: { x: width * across, y: SECOND_ROW } });
  return page.getByRole("tooltip");
}

const colourAt = (page: Page, across: number) =>
  page
    .locator("canvas")
    .evaluate(
      (canvas: HTMLCanvasElement, [x, y]) =>
        Array.from(
          canvas.getContext("2d")?.getImageData(canvas.width * x, y * devicePixelRatio, 1, 1).data ?? [],
        ),
      [across, SECOND_ROW],
    );

test("the table has the command line's figures", async ({ page, open, write }) => {
  const files = [write("before.out", BEFORE), write("after.out", AFTER)];
  await open("diff", ...files);
  await expect(page.getByRole("list", { name: "Totals" })).toContainText("6.00 s → 6.95 s");
  for (const [button, cost] of [
    ["Self", "self"],
    ["Total", "total"],
  ]) {
    await page.getByRole("button", { name: button, exact: true }).click();
    const figures = (row: Record<string, unknown>) => [row.name, row.old, row.new, row.change];
    const expected = answer("diff", ...files, "--sort", cost).rows.map(figures);
    await expect.poll(async () => (await rowsOf(table(page))).map(figures)).toEqual(expected);
  }
  await expectAccessible(page);
});

test("noise can be hidden, names searched, and Back undoes it", async ({ page, open, write }) => {
  await open("diff", write("before.out", BEFORE), write("after.out", AFTER));
  await page.getByLabel("Hide noise").check();
  await expect.poll(() => names(page)).toEqual(["fit", "gone", HOSTILE]);
  await page.getByRole("searchbox").fill("GON");
  await expect.poll(() => names(page)).toEqual(["gone"]);
  await page.goBack();
  await expect.poll(() => names(page)).toEqual(["fit", "gone", HOSTILE]);
  await page.goBack();
  await expect.poll(() => names(page)).toEqual(["fit", "gone", HOSTILE, "read"]);
});

test("the flame graph shows what vanished and what appeared", async ({ page, open, write }) => {
  await open("diff", write("before.out", BEFORE), write("after.out", AFTER));
  await expect(await pointAt(page, 0.55)).toContainText(/gone.*3\.00 s.*vanished/);
  await page.mouse.down();
  await page.mouse.up();
  await expect(table(page).getByRole("row", { selected: true })).toContainText("gone");
  await expect(await pointAt(page, 0.95)).toContainText(HOSTILE);
  await page.getByRole("group", { name: "Widths" }).getByRole("button", { name: "New" }).click();
  await expect(await pointAt(page, 0.55)).toContainText("fit");
});

test("more and less differ in blue against yellow, which red-green blindness keeps", async ({
  page,
  open,
  write,
}) => {
  await open("diff", write("before.out", BEFORE), write("after.out", AFTER));
  const yellowness = async (across: number) => {
    const [red, green, blue] = await colourAt(page, across);
    return (red + green) / 2 - blue;
  };
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    await expect.poll(() => yellowness(0.35)).toBeGreaterThan(80);
    expect(await yellowness(0.65)).toBeLessThan(-80);
    expect(Math.abs(await yellowness(0.85))).toBeLessThan(15);
  }
});

test("a benchmark's datasets have a tab", async ({ page, open, write }) => {
  const bench = (small: number[], large: unknown) =>
    JSON.stringify({ "p.fut": { datasets: { small: { runtimes: small }, large } } });
  await open(
    "diff",
    write("old.json", bench([100, 102, 98], { runtimes: [900, 910] })),
    write("new.json", bench([50, 51, 49], "Out of memory")),
  );
  await expect
    .poll(() => rowsOf(page.getByRole("grid", { name: "Mean run times" })))
    .toMatchObject([
      { name: "p.fut/large", old: 905, verdict: "failed" },
      { name: "p.fut/small", old: 100, new: 50, change: -50, verdict: "▼ less" },
    ]);
  await expectAccessible(page);
});

test("a stack 100,000 deep opens", async ({ page, open, write }) => {
  const deep = (count: number) => `sample.interval=10000\n${`${'"f" '.repeat(100_000)}\n`.repeat(count)}`;
  await open("diff", write("before.out", deep(1)), write("after.out", deep(2)));
  await expect(await pointAt(page, 0.5)).toContainText("+10.0 ms");
});
