// From any line, function, range or band, one click leads to where it is and to what caused it.
import { answer, expect, spent, test } from "./fixtures";
import { costList, details, grid, press, selectedLine, totals, writeModel } from "./profile_helpers";

const subject = (page: Parameters<typeof details>[0]) => details(page).getByRole("heading", { level: 2 });

test("a function keeps its call site when R's compiler ran under that line", async ({
  page,
  open,
  write,
}) => {
  const header = "line profiling: sample.interval=10000\n#File 1: a.R\n";
  const samples = `"compiler:::tryCmpfun" 1#9 "f" 1#9 "main" \n${'1#2 "f" 1#9 "main" \n'.repeat(3)}`;
  await open("report", write("jit.out", header + samples), "#fn=f");
  expect(await costList(page, "Called from")).toEqual([["a.R:9", 40000]]);
  expect(await costList(page, "Its source")).toEqual([["a.R:2", 30000]]);

  await open("report", "examples/r/model.out", "#fn=risk_scores");
  const {
    function: { total },
    call_sites,
  } = answer("callers", "risk_scores", "examples/r/model.out");
  expect(call_sites).toEqual([{ file: "model.R", line: 32, value: total }]);
  expect(await costList(page, "Called from")).toEqual([["model.R:32", total]]);
});

test("a line where a function calls itself is both its source and a call site", async ({
  page,
  open,
  write,
}) => {
  const profile =
    'line profiling: sample.interval=10000\n#File 1: a.R\n1#2 "f" 1#3 "f" 1#3 "f" 1#9 "main" \n';
  await open("report", write("self.out", profile), "#fn=f");
  expect(spent("callers", "f", write("self.out", profile))).toMatch(
    /Called from\n.*\n(a\.R:[39] +10\.0 ms .*\n){2}\n/,
  );
  expect(Object.fromEntries(await costList(page, "Called from"))).toEqual({ "a.R:3": 10000, "a.R:9": 10000 });
  expect(Object.fromEntries(await costList(page, "Its source"))).toEqual({ "a.R:2": 10000, "a.R:3": 10000 });
});

test("a line leads to its function and its callers", async ({ page, open, write }) => {
  await open("report", writeModel(write), "#file=model.R&line=3");
  expect(await costList(page, "In")).toEqual([["grow", 70000]]);
  expect(await costList(page, "Called by")).toEqual([["main", 70000]]);
  expect(await costList(page, "Called from")).toEqual([
    ["model.R:8", 50000],
    ["model.R:10", 20000],
  ]);
  await details(page)
    .getByRole("link", { name: /model.R:10/ })
    .click();
  await expect(selectedLine(page)).toHaveText("10");
  await details(page).getByRole("list", { name: "In", exact: true }).getByRole("link").click();
  await expect(subject(page)).toHaveText("main");
});

test("a range opens whole, however its inner ranges cut it", async ({ page, open }) => {
  await open("report", "examples/futhark/signal.json", "#run=2&tab=events");
  await page.getByRole("link", { name: "signal.fut:24:13-34" }).first().click();
  await expect(subject(page)).toHaveText("signal.fut:24:13-34");
  await expect(page.locator(".piece.marked")).toHaveText(["filter (> ", "mean xs", ") xs"]);

  await open("report", "examples/haskell/wordfreq.prof", "#fn=count");
  await details(page).getByRole("list", { name: "Its source" }).getByRole("link").click();
  await expect(subject(page)).toHaveText(/:13:1-16:59$/);
  const marked = grid(page, "Source")
    .getByRole("row")
    .filter({ has: page.locator(".marked") });
  await expect(marked.locator(".line-number")).toHaveText(["13", "14", "15", "16"]);
});

test("a band leads to the cost centres that made it", async ({ page, open }) => {
  const stack = page.getByTestId("band-stack");
  await open("report", "examples/leak/leak.eventlog");
  await grid(page, "Bands")
    .getByText(/^combine\/record/)
    .click();
  await expect(stack).toHaveText("Allocated in combine, called by record ← main.table ← main ← Main.CAF");
  await stack.getByRole("link", { name: "record" }).click();
  await expect(selectedLine(page)).toHaveText("21");

  // A .hp file has no lines, so a cost centre leads to its other bands.
  await open("report", "examples/leak/leak.hp");
  await grid(page, "Bands")
    .getByText(/combine\/record/)
    .click();
  await stack.getByRole("link", { name: "record" }).click();
  await expect(grid(page, "Bands").locator("[data-column=name]")).toHaveText([
    /\)record\//,
    /\)combine\/record/,
  ]);
});

test("a selection that the filters leave nothing of says so, and crumbs name functions plainly", async ({
  page,
  open,
  write,
}) => {
  await open("report", writeModel(write), "#fn=grow&hide=fn:absent");
  await press(page, "Ignore");
  await expect(page.locator(".crumb")).toHaveText(["Ignore: grow×", "Hide: absent (not in this run)×"]);
  await expect(details(page)).toContainText("The filters leave none of its cost");
  await details(page).getByRole("link", { name: "Show the whole run" }).click();
  await expect(totals(page)).toContainText("100 ms time");
  await expect(details(page).locator("tr.chosen td").last()).toHaveAttribute("data-value", "70000");
});

test("the page opens on the user's line that costs most with the libraries that it calls", async ({
  page,
  open,
  write,
}) => {
  write("job.py", "pass\n".repeat(300));
  const library =
    "solve (/usr/lib/python3/dist-packages/numpy/linalg.py:40);gesv (/usr/lib/python3/dist-packages/numpy/lapack.py:7)";
  await open("report", write("job.folded", `main (job.py:250);${library} 80\nmain (job.py:3) 20\n`));
  await expect(grid(page, "Source").locator('.line-number[data-value="250"]')).toBeInViewport();
  expect(await costList(page, "Your hottest lines")).toEqual([
    ["job.py:250", 80],
    ["job.py:3", 20],
  ]);
  await details(page).getByRole("link", { name: /gesv/ }).first().click();
  expect(await costList(page, "From your code")).toEqual([["job.py:250", 80]]);
  await expect(selectedLine(page)).toHaveText("250");
});
