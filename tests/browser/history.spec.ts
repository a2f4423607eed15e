// Whatever changes the view is in the link, and is one step of Back.
import type { Page } from "@playwright/test";
import { expect, rowsOf, spent, test } from "./fixtures";
import { flamePoint, frameAt, grid, press, writeModel } from "./profile_helpers";

const fragment = (page: Page) => new URL(page.url()).hash;

test("a typed search is one step, and leaves the step before it alone", async ({ page, open, write }) => {
  await open("report", writeModel(write));
  const type = async (text: string) => {
    await page.keyboard.press("/");
    await page.keyboard.type(text);
    await page.keyboard.press("Enter");
  };
  await type("gro");
  await press(page, "Inverted");
  await type("fit");
  for (const expected of ["#search=gro&flame=inverted", "#search=gro", ""]) {
    await page.goBack();
    expect(fragment(page)).toBe(expected);
  }
  await expect(page.getByRole("searchbox")).toHaveValue("");
});

test("Back restores the source's file, and so does a link", async ({ page, open }) => {
  await open("report", "examples/futhark/signal.json");
  const shown = page.getByRole("group", { name: "File" }).getByRole("button", { pressed: true });
  await press(page, "stats.fut");
  await expect(shown).toHaveText("stats.fut");
  await page.goBack();
  await expect(shown).toHaveText("signal.fut");
  await page.goForward();
  await press(page, "Select nothing");
  await page.reload();
  await expect(shown).toHaveText("stats.fut");
});

test("a table's sort is in the link", async ({ page, open, write }) => {
  await open("report", writeModel(write), "#tab=functions");
  const first = async () => (await rowsOf(grid(page, "Functions")))[0].name;
  await press(page, "Total");
  await page.reload();
  expect(await first()).toBe("main");
  await page.goBack();
  expect(await first()).toBe("c");
});

test("a tree's open branches are in the link", async ({ page, open, write }) => {
  await open("report", write("a.folded", "a;big;x 8\na;small;y 1\na;small;z 1\n"), "#tab=tree");
  const names = page.getByRole("treegrid").locator("[data-column=name]");
  const toggle = (name: string) => names.filter({ hasText: name }).locator(".twisty").click();
  await toggle("small");
  await toggle("big");
  await page.reload();
  await expect(names).toHaveText(["a", "big", "small", "y", "z"]);
  await page.goBack();
  await expect(names).toHaveText(["a", "big", "x", "small", "y", "z"]);
  await page.goBack();
  await expect(names).toHaveText(["a", "big", "x", "small"]);
});

test("a flame graph's zoom is in the link, until the graph changes", async ({ page, open, write }) => {
  await open("report", writeModel(write));
  await page.mouse.move(...(await flamePoint(page, 0.9, 1)));
  await page.mouse.wheel(0, -800);
  await expect(page).toHaveURL(/#zoom=/);
  await page.reload();
  expect((await frameAt(page, 0.05, 1)).name).toBe("fit");
  await press(page, "Inverted");
  expect(fragment(page)).toBe("#flame=inverted");
  await page.goBack();
  await page.goBack();
  expect((await frameAt(page, 0.05, 1)).name).toBe("grow");
});

test("a tab's key hands the arrow keys to its table", async ({ page, open, write }) => {
  await open("report", writeModel(write));
  await page.keyboard.press("2");
  await expect(grid(page, "Functions")).toBeFocused();
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  expect(fragment(page)).toBe("#tab=functions&fn=fit");
});

test("the input menu shows what tells the files apart, and keeps the keyboard", async ({
  page,
  open,
  write,
}) => {
  const inputs = ["old/a.folded", "new/a.folded", "new/b.folded"].map((name) => write(name, "f 1\n"));
  await open("report", ...inputs);
  const menu = page.getByLabel("Input");
  await expect(menu.getByRole("option")).toHaveText(["old/a.folded", "new/a.folded", "b.folded"]);
  await menu.focus();
  // The start of the path is left out if it is the home folder.
  for (const path of [/.\/new\/a\.folded$/, /.\/new\/b\.folded$/]) {
    await page.keyboard.press("ArrowDown");
    await expect(page.getByRole("heading", { level: 1 })).toHaveAttribute("title", path);
    await expect(menu).toBeFocused();
  }
});

test("a run or a metric that one input lacks is refused with that input's name", () => {
  const report =
    (...options: string[]) =>
    () =>
      spent("report", "examples/futhark/signal.json", "examples/leak/leak.hp", ...options, "-o", "-");
  expect(report("--metric", "time")).toThrow(/spent: examples\/leak\/leak.hp: .*metric/);
  expect(report("--run", "large")).toThrow(/spent: examples\/leak\/leak.hp: .*run/);
});
