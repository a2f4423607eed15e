import { pathToFileURL } from "node:url";
import { answer, expect, rowsOf, spent, test } from "./fixtures";
import {
  costList,
  details,
  flamePoint,
  frameAt,
  grid,
  lineCosts,
  MiB,
  press,
  selectedLine,
  showTab,
  totals,
  writeModel,
} from "./profile_helpers";

test("in the demo's report a click on a frame finds its line and its number", async ({ page, open }) => {
  const demo = "examples/r/model.out";
  const [hottest] = answer("top", demo, "--by", "line").rows;
  const { nodes } = answer("tree", demo, "--inverted", "--depth", "1");
  await open("report", demo);
  await expect(grid(page, "Source").locator(`.line-number[data-value="${hottest.line}"]`)).toBeInViewport();

  await press(page, "Inverted");
  await page.mouse.click(...(await flamePoint(page, 0.01, 0)));
  await expect(details(page).getByRole("heading", { level: 2 })).toContainText(nodes[0].name);
  await expect(details(page).locator("tr.chosen td").first()).toHaveAttribute(
    "data-value",
    `${nodes[0].self}`,
  );
  await expect(selectedLine(page)).toHaveText(`${hottest.line}`);
  expect((await lineCosts(page, "time"))[hottest.line]).toBe(hottest.total);
});

test("the source has each line's time and memory, in colour", async ({ page, open, write }) => {
  await open("report", writeModel(write));
  await expect(totals(page)).toContainText("100 ms time");
  await expect(totals(page)).toContainText("10.0% in GC");
  await expect(totals(page)).toContainText("8.00 MiB peak vector heap");
  expect(await lineCosts(page, "time")).toEqual({ 3: 70000, 6: 30000, 8: 50000, 9: 30000, 10: 20000 });
  expect(await lineCosts(page, "alloc")).toEqual({ 3: 9 * MiB, 6: MiB, 8: 7 * MiB, 9: MiB, 10: 2 * MiB });
  expect(await lineCosts(page, "freed")).toEqual({ 3: 5 * MiB, 8: 5 * MiB });
  await expect(page.locator(".code .comment")).toHaveText("# starts empty");
  await expect(page.locator(".code .keyword").first()).toHaveText("function");

  await press(page, "Self");
  expect(await lineCosts(page, "time")).toEqual({ 3: 70000, 6: 30000 });
  await page.getByLabel("Hide cold lines").check();
  expect((await rowsOf(grid(page, "Source"))).map(({ line }) => line)).toEqual([3, 6, 8, 9, 10]);
});

test("the flame graph merges, keeps time order or inverts", async ({ page, open, write }) => {
  await open("report", writeModel(write));
  expect(await frameAt(page, 0.69, 1)).toMatchObject({
    name: "grow",
    Time: "70.0 ms (70.0%)",
    Self: "20.0 ms (20.0%)",
    Alloc: "9.00 MiB (90.0%)",
    "Called from": "model.R:8",
  });
  expect(await frameAt(page, 0.71, 1)).toMatchObject({ name: "fit" });
  expect(await frameAt(page, 0.8, 2)).toMatchObject({ name: "fit <- function(x) sum(x)", At: "model.R:6" });
  expect(await frameAt(page, 0.8, 3)).toEqual({});

  await press(page, "In time order");
  expect(await frameAt(page, 0.49, 1)).toMatchObject({
    name: "grow",
    Time: "50.0 ms (50.0%)",
    "All its calls": "70.0 ms (70.0%)",
  });
  expect(await frameAt(page, 0.51, 1)).toMatchObject({ name: "fit" });
  expect(await frameAt(page, 0.81, 1)).toMatchObject({
    name: "grow",
    Alloc: "2.00 MiB (20.0%)",
    "Called from": "model.R:10",
  });
  expect(await frameAt(page, 0.45, 3)).toMatchObject({ Time: "10.0 ms (10.0%)", Freed: "5.00 MiB (100.0%)" });

  await press(page, "Inverted");
  expect(await frameAt(page, 0.1, 0)).toMatchObject({ name: "c", Time: "40.0 ms (40.0%)" });
  expect(await frameAt(page, 0.1, 1)).toMatchObject({ name: "grow", Time: "40.0 ms (40.0%)" });
});

test("in time order a block ends where its caller ran alone", async ({ page, open, write }) => {
  const profile = write("gap.out", 'sample.interval=10000\n"g" "f" \n"f" \n"g" "f" \n"g" "f" \n');
  await open("report", profile, "#flame=time");
  expect(await frameAt(page, 0.1, 1)).toMatchObject({ name: "g", Time: "10.0 ms (25.0%)" });
  expect(await frameAt(page, 0.4, 1)).toEqual({});
  expect(await frameAt(page, 0.6, 1)).toMatchObject({ name: "g", Time: "20.0 ms (50.0%)" });
});

test("in time order the axis of a stretch of time starts where the stretch does", async ({
  page,
  open,
  write,
}) => {
  await open("report", writeModel(write), "#from=50000&to=80000");
  const labels = await page.evaluateHandle(() => {
    const drawn: string[] = [];
    CanvasRenderingContext2D.prototype.fillText = (text) => drawn.push(text);
    return drawn;
  });
  await press(page, "In time order");
  await expect.poll(() => labels.jsonValue()).toEqual(expect.arrayContaining(["50 ms", "75 ms"]));
});

test("the wheel zooms about the pointer, a drag pans, and there is a way back", async ({
  page,
  open,
  write,
}) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await open("report", writeModel(write));
  // The border between grow and fit stays under the pointer.
  await page.mouse.move(...(await flamePoint(page, 0.7, 1)));
  await page.mouse.wheel(0, -800);
  await expect(page.getByRole("button", { name: "Reset zoom" })).toContainText("7.4×");
  expect([(await frameAt(page, 0.68, 1)).name, (await frameAt(page, 0.72, 1)).name]).toEqual(["grow", "fit"]);

  await page.mouse.down();
  await page.mouse.move(...(await flamePoint(page, 0.22, 1)), { steps: 2 });
  await page.mouse.up();
  expect([(await frameAt(page, 0.18, 1)).name, (await frameAt(page, 0.22, 1)).name]).toEqual(["grow", "fit"]);
  expect(page.url()).not.toContain("fn=");

  await page.getByRole("button", { name: "Reset zoom" }).click();
  await page.mouse.dblclick(...(await flamePoint(page, 0.9, 1)));
  expect((await frameAt(page, 0.1, 1)).name).toBe("fit");
  await page.mouse.dblclick(...(await flamePoint(page, 0.5, 4)));
  expect((await frameAt(page, 0.1, 1)).name).toBe("grow");
});

test("source and flame graph are linked both ways, and Back undoes a selection", async ({
  page,
  open,
  write,
}) => {
  await open("report", writeModel(write));
  const picture = () =>
    page.locator(".flame canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  const line = (number: number) => grid(page, "Source").locator(`.line-number[data-value="${number}"]`);
  const plain = await picture();
  await line(4).hover();
  expect(await picture()).toBe(plain);
  await line(9).hover();
  expect(await picture()).not.toBe(plain);

  await frameAt(page, 0.3, 1);
  await expect(page.locator(".lit .line-number")).toHaveText(["3", "8", "10"]);
  await page.mouse.click(...(await flamePoint(page, 0.3, 1)));
  await expect(selectedLine(page)).toHaveText("3");
  expect(await costList(page, "Called from")).toEqual([
    ["model.R:8", 50000],
    ["model.R:10", 20000],
  ]);

  await line(8).click();
  expect(await costList(page, "Spent in")).toEqual([
    ["c", 40000],
    ["<GC>", 10000],
  ]);
  await page.goBack();
  await expect(details(page).getByRole("heading", { level: 2 })).toHaveText("grow");
  await page.reload();
  await expect(selectedLine(page)).toHaveText("3");
});

test("search counts what matches, and each filter has a crumb that undoes it", async ({
  page,
  open,
  write,
}) => {
  await open("report", writeModel(write));
  await page.keyboard.press("/");
  await page.keyboard.type("GRO");
  await expect(page.getByRole("status")).toHaveText("1 function · 70.0 ms · 70.0%");
  await press(page, "Focus");
  await expect(totals(page)).toContainText("70.0 ms time (70.0% of all)");
  await page.getByRole("searchbox").fill("/^(c|<GC>)$/");
  await press(page, "Hide");
  expect(await frameAt(page, 0.9, 1)).toMatchObject({ name: "grow", Time: "70.0 ms (100.0%)" });
  await showTab(page, "Functions");
  expect(await rowsOf(grid(page, "Functions"))).toMatchObject([
    { name: "grow", self: 70000 },
    { name: "main", self: 0 },
  ]);

  await press(page, "Undo: Focus: GRO");
  await press(page, "Undo: Hide: /^(c|<GC>)$/");
  await expect(grid(page, "Functions")).toHaveAttribute("aria-rowcount", "6");
  await page.getByRole("searchbox").fill("/(/");
  await expect(page.getByRole("status")).toHaveText("Not a valid pattern: unterminated group");
});

test("recursion collapses, and a framework's frames are hidden until asked for", async ({
  page,
  open,
  write,
}) => {
  const stack = '"leaf" "f" "g" "f" "..stacktraceon.." "plumbing" "..stacktraceoff.." "app" \n';
  await open("report", write("app.out", `sample.interval=10000\n${stack}`));
  const names = async () => {
    const column = [];
    for (let row = 0; row < 8; row++)
      column.push((await frameAt(page, 0.5, row)).name?.replace("framework", ""));
    return column.filter(Boolean).join(" ");
  };
  expect(await names()).toBe("app f g f leaf");
  await page.getByLabel("Collapse recursion").check();
  expect(await names()).toBe("app f leaf");
  await press(page, "Undo: Recursion collapsed");
  await page.getByLabel("Hide internals").uncheck();
  expect(await names()).toBe("app ..stacktraceoff.. plumbing ..stacktraceon.. f g f leaf");
});

test("a function that a collapse took off a stack is still open on the stacks beside it", async ({
  page,
  open,
  write,
}) => {
  await open("report", write("a.folded", "f;g;f;h;g 3\nf;g;k;g;m 1\n"), "#collapse=on");
  const names = async (across: number) => {
    const column = [];
    for (let row = 0; row < 4; row++) column.push((await frameAt(page, across, row)).name);
    return column.join(" ").trim();
  };
  expect([await names(0.3), await names(0.9)]).toEqual(["f h g", "f g m"]);
});

test("it works from the keyboard", async ({ page, open, write }) => {
  await open("report", writeModel(write));
  await page.getByRole("application").focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(selectedLine(page)).toHaveText("6");
  await page.keyboard.press("i");
  await expect(totals(page)).toContainText("70.0 ms time");

  await page.keyboard.press("3");
  const tree = page.getByRole("treegrid");
  await tree.focus();
  await page.keyboard.press("ArrowLeft");
  await expect(tree.locator("[data-column=name]")).toHaveCount(1);
  // main, grow, c and <GC> are a chain of only children.
  await page.keyboard.press("ArrowRight");
  await expect(tree.locator("[data-column=name]")).toHaveCount(4);
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(details(page).getByRole("heading", { level: 2 })).toHaveText("grow");

  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Zoom to it");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.keyboard.press("t");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("a missing source loses only its text, and the page says how to supply it", async ({
  page,
  open,
  write,
}) => {
  await open("report", writeModel(write), "--no-source");
  expect(await lineCosts(page, "time")).toEqual({ 3: 70000, 6: 30000, 8: 50000, 9: 30000, 10: 20000 });
  await expect(page.getByRole("tabpanel")).toContainText("--no-source");
  await expect(page.locator("body")).not.toContainText("seq_len");

  await open(
    "report",
    write("lost.out", 'line profiling: sample.interval=10000\n#File 1: gone.R\n1#7 "f" \n'),
  );
  expect(await lineCosts(page, "time")).toEqual({ 7: 10000 });
  await expect(page.getByRole("tabpanel")).toContainText(/gone.R: Source not found.*--source DIR/);
});

test("a page that embeds the report is told of the selected line", async ({ page, write }) => {
  write("report.html", spent("report", "examples/r/model.out", "-o", "-"));
  const host = write(
    "host.html",
    `<script>onmessage = ({ data }) => { document.title = JSON.stringify(data); };</script>
     <iframe src="report.html" width="1200" height="700"></iframe>`,
  );
  await page.goto(pathToFileURL(host).href);
  await page.frameLocator("iframe").getByRole("link", { name: /Show/ }).click();
  await expect(page).toHaveTitle('{"source":"spent","file":"model.R","line":14}');
});
