import type { Page } from "@playwright/test";
import { answer, expect, expectAccessible, rowsOf, settled, spent, test } from "./fixtures";

const RELAX = "examples/accelerate/relax.acc";
const TIMED = ["examples/accelerate/segmented.acc", "examples/accelerate/segmented.log"];

const flow = (page: Page) => page.getByRole("listbox", { name: "Data flow" });
const step = (page: Page, name: string) => flow(page).getByRole("option", { name });
const tree = (page: Page) => page.getByRole("treegrid", { name: "Tree" });
const text = (page: Page) => page.getByRole("grid", { name: "Text" });
const marked = async (page: Page) => (await text(page).locator("mark").allTextContents()).join("");

async function boxOf(page: Page, name: string) {
  await settled(page);
  const box = await step(page, name).boundingBox();
  if (!box) throw new Error(`${name} is not drawn`);
  return box;
}

test("draws the graph that the command line gives, with a loop as a cluster", async ({ page, open }) => {
  await open("report", RELAX);
  const { nodes, edges } = answer("program", RELAX).graph;
  await expect(flow(page).getByRole("option")).toHaveCount(nodes.length);
  const drawn = await page
    .locator(".edge")
    .evaluateAll((all) => all.map(({ dataset }) => `${dataset.from}-${dataset.to}`));
  expect(drawn).toEqual(edges.map(({ from, to }: Record<string, number>) => `${from}-${to}`));
  await expect(page.locator(".cluster")).toHaveText(["loop", "test", "next"]);
  await expect(step(page, "a3 = fold1").locator(".fused")).toContainText("abs (a1 ! x0)");
  const tops = [];
  for (const name of ["a0", "awhile", "fold1", "generate", "result"]) tops.push((await boxOf(page, name)).y);
  expect(tops).toEqual([...tops].sort((a, b) => a - b));
  await expectAccessible(page);
});

test("folds scalar code at first, and names the categories", async ({ page, open }) => {
  await open("report", RELAX);
  await expect(page.getByRole("list", { name: "Categories" }).getByRole("listitem")).toHaveCount(7);
  await expect(tree(page)).not.toContainText("PrimMax");
  const lambda = tree(page).getByRole("row", { name: "max x0 x1" });
  await expect(lambda).toHaveAttribute("aria-expanded", "false");
  await lambda.click();
  await expect(tree(page)).toContainText("PrimMax");
  const colours = await tree(page)
    .locator(".node-label")
    .evaluateAll((all) => all.map((label) => getComputedStyle(label).color));
  expect(new Set(colours).size).toBe(5);
  await tree(page).press("ArrowLeft");
  await expect(tree(page)).not.toContainText("PrimMax");
});

test("shows one selection in all three panes, and Back undoes it", async ({ page, open }) => {
  await open("report", RELAX);
  const inGraph = flow(page).getByRole("option", { selected: true });
  const inTree = tree(page).getByRole("row", { selected: true });

  await step(page, "t4 = map").click();
  await expect(inTree).toContainText("Map");
  await expect.poll(() => marked(page)).toBe("map (\\x0 -> x0 / 2.0) a1");

  await text(page).getByText("abs", { exact: true }).click();
  await expect(inTree).toHaveText("PrimAbs");
  await expect(inTree).toBeInViewport();
  await expect(inGraph).toHaveAccessibleName(/^a3 = fold1/);

  await tree(page).getByRole("row", { name: "Generate" }).click();
  await expect(inGraph).toHaveAccessibleName(/^t3 = generate/);
  await expect.poll(() => marked(page)).toMatch(/^generate \(\) .* 100 : 0\)$/);

  await page.goBack();
  await expect(inTree).toHaveText("PrimAbs");
  await flow(page).press("ArrowUp");
  await expect(inGraph).toHaveAccessibleName(/^t2 = awhile/);
});

test("pans and zooms", async ({ page, open }) => {
  await open("report", RELAX);
  const before = await boxOf(page, "awhile");
  await page.mouse.move(before.x + 10, before.y + 10);
  await page.mouse.down();
  await page.mouse.move(before.x + 60, before.y + 40, { steps: 2 });
  await page.mouse.up();
  await expect.poll(async () => (await boxOf(page, "awhile")).x).toBeCloseTo(before.x + 50, 0);
  await expect(flow(page).getByRole("option", { selected: true })).toHaveCount(0);
  await page.mouse.wheel(0, -100);
  await expect.poll(async () => (await boxOf(page, "awhile")).width).toBeGreaterThan(before.width * 1.2);
  await page.getByRole("button", { name: "Fit" }).click();
  await expect.poll(async () => (await boxOf(page, "awhile")).x).toBeCloseTo(before.x, 0);
});

test("colours operations by kernel time, and links a finding to its place", async ({ page, open }) => {
  await open("report", ...TIMED);
  await expect(step(page, "t2 = foldSeg")).toContainText("12.5 ms · 62.5%");
  await expect(step(page, "shared by 2 operations")).toHaveCount(2);
  const fill = (name: string) =>
    step(page, name)
      .locator("> rect")
      .evaluate((box) => getComputedStyle(box).fill);
  expect(await fill("t1 = scanl")).toBe(await fill("t3 = scanl"));
  expect(await fill("t1 = scanl")).not.toBe(await fill("t2 = foldSeg"));
  await page.getByRole("link", { name: "Show" }).click();
  await expect(step(page, "t3 = scanl")).toHaveAttribute("aria-selected", "true");
  await expectAccessible(page);
});

test("keeps places right after a long literal and a name that is markup", async ({ page, open, write }) => {
  const rows = Array.from({ length: 500 }, () => "    1, 2").join(",\n");
  const program = `let a0 = use (Matrix (Z :. 500 :. 2) [\n${rows}])\nin\nT2 (aforeign <b>é😀</b> a0) (reshape 7 a0)\n`;
  await open("report", write("marked.acc", program));
  await step(page, "reshape").click();
  await expect.poll(() => marked(page)).toBe("reshape 7 a0");
  await expect(text(page).getByRole("rowheader").last()).toHaveText("503");
  await expect(step(page, "aforeign")).toContainText("<b>é😀</b>");
});

test("opens a program that is thousands deep, and draws only what is in sight", async ({
  page,
  open,
  write,
}) => {
  const depth = 5000;
  const program = `\\a0 -> ${"zipWith (\\x0 x1 -> x0 + x1) a0 (\n".repeat(depth)}a0${")".repeat(depth)}\n`;
  await open("report", write("deep.acc", program), "#step=1");
  await expect(step(page, "t1 = zipWith")).toBeInViewport();
  await expect(tree(page).getByRole("row", { selected: true })).toContainText("depth 5002");
  await expect(text(page).getByRole("rowheader", { name: "5000" })).toBeInViewport();
  expect(await flow(page).getByRole("option").count()).toBeLessThan(30);
});

test("a program with a log opens on its operations by time, whichever is named first", async ({
  page,
  open,
}) => {
  await open("report", TIMED[1], TIMED[0]);
  const ranking = page.getByRole("grid", { name: "Operations" });
  expect(await rowsOf(ranking)).toMatchObject([
    { name: "t2 = foldSeg", time: 12500, line: 2 },
    { name: "t4 = fold1Seg", time: 5500, line: 12 },
    { name: "t1 = scanlshared by 2", time: 2000 },
    { name: "t3 = scanlshared by 2", time: 2000 },
  ]);
  expect(spent("program", ...TIMED)).toContain("most in t2 (foldSeg, line 2)");
  await ranking.getByText("t4 = fold1Seg").click();
  await expect(step(page, "t4 = fold1Seg")).toHaveAttribute("aria-selected", "true");
  await expect.poll(() => marked(page)).toMatch(/^fold1Seg_32c3e12c…/);
});

test("an operation leads to its kernels, and a kernel to its operations", async ({ page, open }) => {
  await open("report", ...TIMED);
  await page.getByRole("row", { name: "t1 = scanl" }).getByRole("link", { name: "Kernels" }).click();
  const kernels = page.getByRole("grid", { name: "Functions" });
  await expect(kernels.locator("[data-column=name]")).toHaveText(["scanP1_066a22ad…", "scanP3_066a22ad…"]);
  await kernels.getByRole("link", { name: "t3 = scanl" }).first().click();
  await expect(step(page, "t3 = scanl")).toHaveAttribute("aria-selected", "true");
});

test("the camera is in the link", async ({ page, open }) => {
  await open("report", RELAX);
  const { width } = await boxOf(page, "awhile");
  await page.getByRole("button", { name: "Zoom in" }).click();
  await expect(page).toHaveURL(/#camera=/);
  await page.reload();
  expect((await boxOf(page, "awhile")).width / width).toBeCloseTo(1.3, 1);
  await page.goBack();
  expect((await boxOf(page, "awhile")).width).toBeCloseTo(width, 0);
});
