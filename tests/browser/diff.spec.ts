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
const findings = (page: Page) => page.getByRole("list", { name: "Findings" }).getByRole("listitem");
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
  await expect(findings(page).first()).toHaveText("1 dataset fails on the new side: p.fut/large.");
  await expectAccessible(page);
});

test("the table and the flame graph give one verdict", async ({ page, open, write }) => {
  const run = (side: string) => (fit: number, index: number) => {
    const tiny = Array.from({ length: 4 }, (_, row) => [`${side}${index}${row}`, 1]);
    return `--${side}=${write(`${side}/${index}`, rprof({ fit, ...Object.fromEntries(tiny) }))}`;
  };
  await open("diff", ...[128, 95, 128].map(run("old")), ...[18, 17, 17].map(run("new")));
  expect((await rowsOf(table(page)))[0]).toMatchObject({ name: "fit", verdict: "▼ less" });
  await expect(await pointAt(page, 0.3)).toContainText(/fit.*▼ less/);

  // Alone, this rise would pass. Among forty rows it does not, in either view.
  const others = Object.fromEntries(Array.from({ length: 39 }, (_, row) => [`f${row}`, 10]));
  const files = [200, 265].map((fit) => write(`${fit}.out`, rprof({ fit, ...others })));
  await open("diff", "--normalise", ...files);
  expect(answer("diff", "--normalise", ...files).rows[0].p_value).toBeLessThan(0.05);
  expect((await rowsOf(table(page)))[0]).toMatchObject({ name: "fit", verdict: "~ noise" });
  await expect(await pointAt(page, 0.2)).toContainText(/fit.*~ noise/);
});

test("the page names its filter, and opens on the view that was asked for", async ({ page, open }) => {
  const files = ["examples/r/model.out", "examples/r/model-fixed.out"];
  await open("diff", ...files, "--focus", "risk", "--by", "line", "--sort", "total");
  await expect(findings(page).last()).toHaveText("Filtered: only stacks that match “risk”.");
  const pressed = page.getByRole("group", { name: "Cost" }).getByRole("button", { pressed: true });
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Lines");
  await expect(pressed).toHaveText("Total");
  await page.getByRole("button", { name: "Self", exact: true }).click();
  await page.getByRole("tab", { name: "Functions" }).click();
  await page.reload();
  await expect(table(page)).toBeVisible();
  await expect(pressed).toHaveText("Self");
  await page.goBack();
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Lines");
  await page.goBack();
  await expect(pressed).toHaveText("Total");
});

test("heap peaks are not added up, nor drawn as significant", async ({ page, open, write }) => {
  const heap = (bytes: number) =>
    `JOB "p"\nDATE ""\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n` +
    `BEGIN_SAMPLE 1\nearly\t${bytes}\nEND_SAMPLE 1\nBEGIN_SAMPLE 2\nlate\t900\nEND_SAMPLE 2\n`;
  await open("diff", write("old.hp", heap(1000)), write("new.hp", heap(500)));
  await expect(page.getByRole("list", { name: "Totals" })).toContainText("→ 900 B peak heap");
  await expect(page.locator("canvas")).toHaveCount(0);
  const colourOf = (text: string) => page.getByText(text).evaluate((cell) => getComputedStyle(cell).color);
  expect(await colourOf("? less")).toBe(await colourOf("Changes by function"));
  await expect(table(page).locator(".diff-bar span").first()).toHaveAttribute("style", /border-strong/);
});

test("search takes patterns and modules, and owns up to hidden rows", async ({ page, open, write }) => {
  const perf = (counts: [symbol: string, binary: string, samples: number][]) =>
    counts
      .map(([symbol, binary, samples]) =>
        `p 9 5.000004: 10000000 cpu-clock:u: \n\t1841 ${symbol}+0x31 (/opt/${binary})\n\n`.repeat(samples),
      )
      .join("");
  const profile = (factor: number) =>
    perf([
      ["factor", "libblas.so", factor],
      ["assemble", "solve", 60],
    ]);
  await open("diff", write("old.perf", profile(200)), write("new.perf", profile(20)));
  const search = page.getByRole("searchbox");
  for (const [text, found] of [
    ["libblas", ["factor"]],
    ["^a.*e$", ["assemble"]],
    ["/FACT|ASS/i", ["factor", "assemble"]],
  ] as const) {
    await search.fill(text);
    await expect.poll(() => names(page)).toEqual(found);
  }
  await search.fill("(fact");
  await expect(page.getByText("Not a valid pattern")).toBeVisible();
  await search.fill("assemble");
  await page.getByLabel("Hide noise").check();
  await expect(page.getByText("“Hide noise” hides 1 matching row.")).toBeVisible();
});

test("a change of estimates is marked as one", async ({ page, open, write }) => {
  const callgrind = (cost: number) =>
    `events: Ir\nfn=main\n1 10\ncfn=work\ncalls=1 1\n1 ${cost}\nfn=work\n1 ${cost}\n`;
  await open("diff", write("old", callgrind(100)), write("new", callgrind(300)), "--focus", "work");
  await expect(table(page).locator('[data-column="change"]').first()).toHaveText("≈ +200");
});

test("on a phone, a row's name, change and verdict are in sight", async ({ page, open, write }) => {
  await page.setViewportSize({ width: 390, height: 760 });
  await open("diff", write("before.out", BEFORE), write("after.out", AFTER));
  for (const column of ["name", "change", "verdict"]) {
    await expect(table(page).locator(`[data-column="${column}"]`).first()).toBeInViewport({ ratio: 0.95 });
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("a stack 100,000 deep opens", async ({ page, open, write }) => {
  const deep = (count: number) => `sample.interval=10000\n${`${'"f" '.repeat(100_000)}\n`.repeat(count)}`;
  await open("diff", write("before.out", deep(1)), write("after.out", deep(2)));
  await expect(await pointAt(page, 0.5)).toContainText("+10.0 ms");
});
