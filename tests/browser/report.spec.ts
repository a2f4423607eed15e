// The page as a whole: every view of every kind of profile, hostile names, and inputs at the limits.
import { expect, expectAccessible, rowsOf, test } from "./fixtures";
import {
  details,
  flamePoint,
  frameAt,
  grid,
  press,
  selectedLine,
  showTab,
  totals,
  writeModel,
} from "./profile_helpers";

for (const file of [
  "examples/r/model.out",
  "examples/haskell/wordfreq.prof",
  "examples/futhark/signal.json",
  "examples/leak/leak.eventlog",
]) {
  test(`every view of ${file} is accessible and fits 800 px`, async ({ page, open }) => {
    await page.setViewportSize({ width: 800, height: 640 });
    await open("report", file);
    for (const tab of await page.getByRole("tab").all()) {
      await tab.click();
      // With a selection, the side panel shows all that it has.
      if ((await tab.textContent()) === "Functions")
        await grid(page, "Functions").getByRole("gridcell").first().click();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(800);
      await expectAccessible(page);
    }
  });
}

test("names stay text", async ({ page, open, write }) => {
  const name = "</script><img src=x onerror=alert(1)><!--";
  write("a<b>.R", `x <- '${name}'\n`);
  const profile = `line profiling: sample.interval=10000\n#File 1: a<b>.R\n1#1 "${name}" "__proto__" \n`;
  await open("report", write("<i>&amp;.out", profile));
  await expect(page).toHaveTitle("<i>&amp;.out · spent");
  await expect(page.locator(".code")).toHaveText(`x <- '${name}'`);
  expect((await frameAt(page, 0.5, 1)).name).toBe(name);
  await page.mouse.click(...(await flamePoint(page, 0.5, 1)));
  await page.reload();
  await expect(details(page).getByRole("heading", { level: 2 })).toHaveText(name);
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    await expect(page.locator("img, i")).toHaveCount(0);
  }
});

test("the page's policy forbids requests and other scripts", async ({ page, open, write }) => {
  await open("report", writeModel(write));
  const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  expect(policy).toMatch(/^default-src 'none'; script-src 'sha256-[^']+'; style-src 'sha256-[^']+';/);
});

test("several inputs make one report with a switcher", async ({ page, open, write }) => {
  const inputs = [writeModel(write), write("other.folded", "a;b 7\n"), "examples/cluster/torque.log"];
  await open("report", ...inputs, "#fn=grow");
  const choose = async (text: string) =>
    page
      .getByLabel("Input")
      .selectOption(await page.getByRole("option", { name: text }).getAttribute("value"));
  await choose("other.folded");
  await expect(totals(page)).toContainText("7 samples");
  await choose("torque.log");
  await expect(totals(page)).toContainText("jobs");
  await page.goBack();
  await expect(totals(page)).toContainText("7 samples");
  await page.goBack();
  await expect(details(page).getByRole("heading", { level: 2 })).toHaveText("grow");
});

test("a finding links to its place", async ({ page, open, write }) => {
  write("hot.R", "f <- function() {\n  spin()\n}\n");
  const samples = '1#2 "f" \n'.repeat(900) + '1#1 "g" \n'.repeat(100);
  await open(
    "report",
    write("hot.out", `line profiling: sample.interval=10000\n#File 1: hot.R\n${samples}`),
    "#tab=about",
  );
  const finding = page.getByRole("list", { name: "Findings" }).getByRole("listitem").first();
  await expect(finding).toContainText("hot.R:2");
  await finding.getByRole("link").click();
  await expect(selectedLine(page)).toHaveText("2");
});

test("the header's figures have their units", async ({ page, open }) => {
  await open("report", "examples/r/model.out", "#tab=about");
  await expect(page.locator(".sheet")).toContainText(/Interval\s*10\.0 ms.*GC profiling\s*yes/s);
  await expect(totals(page)).toContainText("5.47 GiB allocated");
});

test("the command's filters and metric carry into the page", async ({ page, open, write }) => {
  await open("report", writeModel(write), "--focus", "fit", "--metric", "samples");
  await expect(totals(page)).toContainText("30.0 ms time");
  await expect(page.getByText("--focus fit")).toBeVisible();
  await expect(page.getByLabel("Metric")).toHaveValue("samples");
});

test("estimates are marked", async ({ page, open }) => {
  await open("report", "tests/data/interchange/shapes.callgrind");
  await expect(page.getByText("≈ estimated")).toBeVisible();
  expect(Object.values(await frameAt(page, 0.1, 0))[1]).toMatch(/^≈ /);
  // Its tables are exact until a filter makes them rely on the tree.
  await showTab(page, "Functions");
  await expect(grid(page, "Functions")).not.toContainText("≈");
  await page.getByRole("searchbox").fill("main");
  await press(page, "Focus");
  await expect(grid(page, "Functions")).toContainText("≈");

  await open("report", "tests/data/ghc/wordfreq/percent.prof", "--metric", "time_percent");
  await expect(page.getByText("≈ rounded")).toBeVisible();
});

test("a fragment that fits nothing opens the first view", async ({ page, open, write }) => {
  const nonsense = "#doc=9&run=-1&tab=x&metric=x&fn=x%239&file=x&line=-3&from=a&to=b&flame=x&by=x&hide=fn:x";
  await open("report", writeModel(write), nonsense);
  expect(await frameAt(page, 0.5, 0)).toMatchObject({ name: "main", Time: "100 ms (100.0%)" });
});

test("a profile without samples has a page that says so", async ({ page, open, write }) => {
  await open("report", write("none.out", "sample.interval=10000\n"));
  await expect(page.locator(".warnings")).toContainText("sample");
});

test("a stack 100,000 deep works in every view", async ({ page, open, write }) => {
  const frames = Array.from({ length: 100_000 }, (_, depth) => `"f${depth % 50_000}" `).reverse();
  await open(
    "report",
    write("deep.out", `sample.interval=10000\n"f0" \n${`${frames.join("")}\n`.repeat(2)}`),
  );
  const toBottom = (selector: string) =>
    page.locator(selector).evaluate((pane) => pane.scrollTo(0, pane.scrollHeight));
  for (const order of ["Merged", "In time order", "Inverted"]) {
    await press(page, order);
    await toBottom(".flame-scroller");
    await expect.poll(async () => Number((await frameAt(page, 0.5, 3)).Depth)).toBeGreaterThan(99_900);
  }
  await showTab(page, "Tree");
  await page.locator("[aria-expanded=false] .twisty").click();
  await expect(page.getByRole("treegrid")).toHaveAttribute("aria-rowcount", "100001");
  await toBottom(".grid");
  await expect(page.locator('[aria-level="100000"]')).toContainText("f49999");
  await page.getByLabel("Collapse recursion").check();
  await showTab(page, "Functions");
  expect((await rowsOf(grid(page, "Functions"))).slice(0, 2)).toMatchObject([
    { name: "f49999", total: 20000 },
    { name: "f0", total: 30000 },
  ]);
});
