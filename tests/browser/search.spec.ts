// What the search takes, and how each view brings what it finds into sight.
import { expect, rowsOf, test } from "./fixtures";
import { flamePoint, frameAt, grid, writeModel } from "./profile_helpers";

const chain = (name: string, length: number) => Array.from({ length }, (_, at) => name + at).join(";");
/** Thirty wrappers, and below them two long branches. */
const DEEP = `${chain("wrap", 30)};${chain("left", 80)};needle 6\n${chain("wrap", 30)};${chain("right", 80)} 4\n`;

test("search takes text, a line and the patterns of both the page and the command line", async ({
  page,
  open,
  write,
}) => {
  await open("report", writeModel(write));
  const grow = "1 function · 70.0 ms · 70.0%";
  for (const [text, result] of [
    ["grow ", grow],
    ["/GROW/", "Nothing matches"],
    ["/GROW/i", grow],
    ["model.R:6", "1 function · 30.0 ms · 30.0%"],
    ["(?i)GROW", grow],
    ["gr(ow", "Not a valid pattern: unterminated group"],
    ["^(grow|fit)$", "2 functions · 100 ms · 100.0%"],
  ]) {
    await page.getByRole("searchbox").fill(text);
    await expect(page.getByRole("status"), text).toHaveText(result);
  }
});

test("a name that looks like a pattern is found as it is", async ({ page, open, write }) => {
  await open(
    "report",
    write("a.out", 'sample.interval=10000\n"[.data.frame" \n"a.b" \n"axb" \n'),
    "#tab=functions",
  );
  for (const name of ["[.data.frame", "a.b"]) {
    await page.getByRole("searchbox").fill(name);
    await expect(grid(page, "Functions").locator("[data-column=name]")).toHaveText([name]);
  }
});

test("by line, a function without source is found at the line that called it", async ({
  page,
  open,
  write,
}) => {
  await open("report", writeModel(write), "#tab=functions&by=line&search=<GC>");
  expect(await rowsOf(grid(page, "Lines"))).toMatchObject([{ name: expect.stringMatching(/^model.R:3/) }]);
});

test("the tree opens the branches above a match or the selection", async ({ page, open, write }) => {
  const file = write(
    "a.folded",
    `main;big 99\nmain;small;${chain("f", 50)};needle 1\nmain;small;f0;other 1\n`,
  );
  await open("report", file, "#tab=tree&search=needle");
  await expect(page.getByRole("treegrid").locator("mark")).toBeInViewport();
  await open("report", file, "#tab=tree&fn=needle");
  const selected = page.getByRole("treegrid").getByRole("row", { selected: true });
  await expect(selected).toContainText("needle");
  await expect(selected).toBeInViewport();
});

test("the flame graph scrolls to a match", async ({ page, open, write }) => {
  await open("report", write("deep.folded", DEEP));
  await page.getByRole("searchbox").fill("left45");
  const rows = [];
  for (let row = 8; row < 13; row++) rows.push((await frameAt(page, 0.1, row)).name);
  expect(rows).toContain("left45");
});

test("a deep flame graph opens below its wrappers, and the wheel scrolls it", async ({
  page,
  open,
  write,
}) => {
  await open("report", write("deep.folded", DEEP));
  const wrappers = page.getByRole("button", { name: /rows above/ });
  // The last third of a pane's worth of the user's own wrappers stays in sight.
  const above = Number(/\d+/.exec((await wrappers.textContent()) ?? ""));
  expect(above).toBeGreaterThan(15);
  expect((await frameAt(page, 0.1, 30 - above)).name).toBe("left0");
  expect((await frameAt(page, 0.9, 30 - above)).name).toBe("right0");

  await page.mouse.wheel(0, 190);
  await expect(wrappers).toContainText(`${above + 10} rows`);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -400);
  await page.keyboard.up("Control");
  await expect(page.getByRole("button", { name: "Reset zoom" })).toContainText("2.7×");
  await wrappers.click();
  await page.mouse.click(...(await flamePoint(page, 0.5, 0)));
  await expect(page).toHaveURL(/fn=wrap0/);
});
