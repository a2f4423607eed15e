// The page's queries give the command line's figures, order, names and estimate marks, with and without filters.
import type { Page } from "@playwright/test";
import { formatQuantity } from "../../viewer/src/ui/units";
import { answer, expect, rowsOf, settled, spent, test } from "./fixtures";
import { costList, details, grid, lineCosts } from "./profile_helpers";

interface Case {
  file: string;
  metric: string;
  filter: Record<string, string>;
}

const CASES: Case[] = [
  { file: "examples/r/model.out", metric: "time", filter: { ignore: "^<GC>$", hide: "^c$|eval" } },
  { file: "tests/data/rprof/recurse.out", metric: "alloc", filter: { focus: "recurse.R", hide: "^FUN$" } },
  { file: "examples/haskell/wordfreq.prof", metric: "alloc", filter: { focus: "^Text", hide: "go" } },
  { file: "tests/data/ghc/wordfreq/json.prof", metric: "entries", filter: { ignore: "^corpus$" } },
  { file: "tests/data/ghc/wordfreq/percent.prof", metric: "alloc_percent", filter: { ignore: "^fib$" } },
  { file: "examples/futhark/signal.json", metric: "time", filter: { ignore: "scan", hide: "stats" } },
  { file: "tests/data/interchange/shapes.callgrind", metric: "Ir", filter: { focus: "main", hide: "std::" } },
  {
    file: "tests/data/interchange/go-cpu.pb.gz",
    metric: "cpu",
    filter: { ignore: "gcBg", hide: "^runtime" },
  },
  { file: "examples/leak/leak.eventlog", metric: "heap_peak", filter: { focus: "main", ignore: "combine" } },
];

/** Sums differ in their last bits with the order of adding. */
const rounded = (value: unknown) => Number(Number(value).toPrecision(9));
const sorted = (rows: unknown[][]) => rows.map((row) => row.join(" ")).sort();
const costly = (row: unknown[]) => row.some((cell) => typeof cell === "number" && cell !== 0);

const MOST_ROWS = 60;

/** The rows of a table, up to MOST_ROWS, and how many it has. */
async function firstRows(page: Page, role: "grid" | "treegrid", name: string) {
  const table = page.getByRole(role, { name, exact: true });
  const count = Number(await table.getAttribute("aria-rowcount")) - 1;
  await expect(table.locator(`[aria-rowindex="${Math.min(count, MOST_ROWS) + 1}"]`)).toBeAttached();
  return { count, shown: (await rowsOf(table)).slice(0, MOST_ROWS) };
}

const estimateMarks = async (page: Page, table: string, column: string) =>
  (await grid(page, table).locator(`.grid-body [data-column=${column}]`).allTextContents()).map((text) =>
    text.includes("≈"),
  );

/** Which cells of a Markdown table's column are marked as estimates; undefined if it has no such column. */
function marksIn(markdown: string, heading: string): boolean[] | undefined {
  const [head, , ...rows] = markdown
    .trim()
    .split("\n")
    .map((line) => line.split(/(?<!\\)\|/).map((cell) => cell.trim()));
  return head.includes(heading) ? rows.map((cells) => cells[head.indexOf(heading)].includes("≈")) : undefined;
}

test.use({ viewport: { width: 1100, height: 300 + 24 * MOST_ROWS } });

for (const { file, metric, filter } of CASES) {
  for (const patterns of [{}, filter]) {
    const entries = Object.entries<string>(patterns);
    const command = (...words: string[]) => [
      ...words,
      file,
      "--metric",
      metric,
      ...entries.flatMap(([name, pattern]) => [`--${name}`, pattern]),
    ];
    const ask = (...words: string[]) => answer(...command(...words));
    const start = {
      metric,
      internal: "shown",
      ...Object.fromEntries(entries.map(([name, pattern]) => [name, `/${pattern}/`])),
    };

    test(`${file}, ${metric}, ${entries.length > 0 ? "filtered" : "whole"}`, async ({ page, open }) => {
      await open("report", file, "#tab=about");
      const visit = async (place: Record<string, string>) => {
        await page.goto(`${page.url().split("#")[0]}#${new URLSearchParams({ ...start, ...place })}`);
        await settled(page);
      };
      const functions = ask("top", "-n", "0").rows;
      expect(functions.length).toBeGreaterThan(1);

      for (const by of ["function", "line", "file", "module"]) {
        const { rows } = by === "function" ? { rows: functions } : ask("top", "--by", by, "-n", "0");
        if (rows.length === 0) continue;
        await visit({ tab: "functions", by });
        const title = `${by[0].toUpperCase()}${by.slice(1)}s`;
        const { count, shown } = await firstRows(page, "grid", title);
        const figures = ({ self, total = self }) => [rounded(self), rounded(total)];
        expect(count, by).toBe(rows.length);
        expect(shown.map(figures), by).toEqual(rows.slice(0, MOST_ROWS).map(figures));
        // The page shortens a path, and puts a function's module and kind after its name.
        shown.forEach(({ name }, index) => {
          const row = rows[index];
          const base = (by === "line" || by === "file" ? row.file : row.name)
            .split(by === "function" ? "\n" : "/")
            .at(-1);
          expect(`${name}`, by).toContain(by === "line" ? `${base}:${row.line}` : base);
        });
        const table = spent(...command("top", "--by", by, "-n", String(MOST_ROWS), "--format", "markdown"));
        for (const part of ["self", "total"]) {
          const marks = await estimateMarks(page, title, part);
          expect(marks.slice(0, MOST_ROWS), `${by}: ${part}`).toEqual(
            marksIn(table, part) ?? marks.slice(0, MOST_ROWS).map((_, index) => rows[index].estimated),
          );
        }
      }

      const unique = functions.filter(
        ({ name }) => functions.filter((other) => other.name === name).length === 1,
      );
      for (const { name } of [...unique].sort((a, b) => b.total - a.total).slice(0, 2)) {
        const calls = ask("callers", name);
        await visit({ tab: "functions", fn: name });
        await expect(details(page).getByRole("heading", { level: 2 })).toContainText(name);
        for (const more of await details(page).locator("button.more").elementHandles()) await more.click();
        for (const [title, rows] of [
          // An inlined call is listed by its range, under "Called from".
          ["Called by", calls.callers.filter(({ name }: { name: string }) => !/\.fut:\d+:/.test(name))],
          ["Calls", calls.callees],
        ]) {
          const shown = (await costList(page, title)).map(([other, value]) => [other, rounded(value)]);
          expect(sorted(shown), `${name}: ${title}`).toEqual(
            sorted(rows.map((row) => [row.name, rounded(row.value)]).filter(costly)),
          );
        }
      }

      await visit({ tab: "explore", heat: "total", lines: "hot", panes: "beside" });
      await expectHeat(page, ask("source").ranges, ask("top", "--by", "line", "-n", "0").rows, metric);

      for (const tree of ["top-down", "bottom-up"]) {
        await visit({ tab: "tree", tree });
        if (!(await page.getByRole("tab", { name: "Tree" }).count())) break;
        for (const closed of (await page.locator("[aria-expanded=false] .twisty").all()).slice(0, 1))
          await closed.click();
        const { nodes } = ask(
          "tree",
          "--min",
          "0",
          "--depth",
          "0",
          ...(tree === "bottom-up" ? ["--inverted"] : []),
        );
        await expectBranches(page, nodes);
      }
    });
  }
}

/** The page's link and the command's options for the same part of a run, or the same tidying of its tree. */
const SHAPES: [file: string, metric: string, link: Record<string, string>, options: string[]][] = [
  ["tests/data/rprof/recurse.out", "time", { collapse: "1" }, ["--collapse"]],
  ["tests/data/ghc/wordfreq/json.prof", "alloc", { internal: "" }, ["--hide-internals"]],
  [
    "tests/data/interchange/orders.cpuprofile",
    "time",
    { internal: "", collapse: "1" },
    ["--hide-internals", "--collapse"],
  ],
  ["examples/r/model.out", "alloc", { from: "3005000", to: "5500000" }, ["--window", "3.005s..5.5s"]],
  ["tests/data/timelines/cmake.json", "time", { from: "300", to: "900" }, ["--window", "300us..0.9ms"]],
  ["examples/parallel/before", "samples", { from: "16000000", to: "18000000" }, ["--window", "16s..18s"]],
  ["examples/futhark/signal.json", "time", { from: "3000", to: "20000" }, ["--window", "3ms..20ms"]],
  ["examples/leak/leak.eventlog", "heap_peak", { from: "20000000", to: "28000000" }, ["--window", "20..28"]],
  [
    "examples/r/model.out",
    "time",
    { focus: "/^lm$/\x1f/^deparse$/" },
    ["--focus", "^lm$", "--also-focus", "^deparse$"],
  ],
];

for (const [file, metric, link, options] of SHAPES) {
  test(`${file} ${options.join(" ")}`, async ({ page, open }) => {
    const ask = (...words: string[]) => answer(...words, file, "--metric", metric, ...options);
    const isTidying = "collapse" in link || "internal" in link;
    const place = { metric, internal: "shown", tab: isTidying ? "tree" : "functions", ...link };
    await open("report", file, `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`);
    if (isTidying) {
      const { nodes } = ask("tree");
      expect(nodes.length).toBeLessThan(answer("tree", file, "--metric", metric).nodes.length);
      return expectBranches(page, nodes);
    }
    const { rows } = ask("top", "-n", "0");
    const { count, shown } = await firstRows(page, "grid", "Functions");
    const figures = ({ self, total = self }) => [rounded(self), rounded(total)];
    expect(rows.length).toBeGreaterThan(1);
    expect(count).toBe(rows.length);
    expect(sorted(shown.map(figures))).toEqual(sorted(rows.slice(0, MOST_ROWS).map(figures)));
  });
}

/** Each row in sight has the total of the command line's nodes with the same path of names. */
async function expectBranches(
  page: Page,
  nodes: { parent: number | null; name: string; module: string; total: number }[],
) {
  const paths: string[] = [];
  const expected = new Map<string, number[]>();
  for (const { parent, name, module, total } of nodes) {
    paths.push(`${parent === null ? "" : paths[parent]};${module ? `${name} in ${module}` : name}`);
    expected.set(`${paths.at(-1)}`, [...(expected.get(`${paths.at(-1)}`) ?? []), total]);
  }
  const { shown: rows } = await firstRows(page, "treegrid", "Call tree");
  const labels = await page
    .locator("[aria-level]")
    .evaluateAll((all) =>
      all.map((row) => [Number(row.ariaLevel), row.querySelector<HTMLElement>("[title]")?.title] as const),
    );
  const path: unknown[] = [];
  labels.slice(0, MOST_ROWS).forEach(([level, label], index) => {
    path.splice(level - 1, path.length, label);
    // Namesakes stay apart if they are different functions, and are added up if only their numbers differ.
    const totals = expected.get(`;${path.join(";")}`) ?? [];
    const sum = totals.reduce((all, total) => all + total, 0);
    expect([...totals, sum].map(rounded), path.join(";")).toContain(rounded(rows[index].total));
  });
  const roots = paths.filter((_, index) => nodes[index].parent === null && nodes[index].total !== 0);
  const shownRoots = labels.filter(([level]) => level === 1).map(([, label]) => `;${label}`);
  expect(shownRoots.length).toBeGreaterThan(0);
  if (labels.length < MOST_ROWS) expect(shownRoots).toEqual(expect.arrayContaining(roots));
}

/** The file in sight has the command line's lines and, where it is shaded, the values of its pieces. */
async function expectHeat(page: Page, pieces, lines, metric: string) {
  const shown = await grid(page, "Source").getByRole("columnheader").last().textContent();
  const own = lines.filter(({ file, total }) => file === shown && total !== 0);
  await expect
    .poll(async () =>
      sorted(Object.entries(await lineCosts(page, metric)).map(([line, total]) => [line, rounded(total)])),
    )
    .toEqual(sorted(own.map(({ line, total }) => [line, rounded(total)])));
  const shaded = await page
    .locator(".piece")
    .evaluateAll((spans) => spans.map(({ dataset }) => dataset.value));
  const ranged = pieces.filter(({ file, end, value }) => file === shown && end[1] > 1 && value !== 0);
  expect(new Set(shaded.map(rounded))).toEqual(new Set(ranged.map(({ value }) => rounded(value))));
}

test("the page spells quantities as the terminal does", ({ write }) => {
  const values = [
    0.4, 1, 12.5, 999.4, 999.5, 1125, 1152, 99_949, 1_048_576, 119_000_000, 121_000_000, 2.5e10, 4e11, 7e13,
  ];
  for (const unit of ["microseconds", "bytes", "none"]) {
    const profile = {
      type: "sampled",
      name: "p",
      unit,
      startValue: 0,
      endValue: 1,
      samples: values.map((_, frame) => [frame]),
      weights: values,
    };
    const file = {
      $schema: "https://www.speedscope.app/file-format-schema.json",
      shared: { frames: values.map((value) => ({ name: `f${value}` })) },
      profiles: [profile],
    };
    const lines = spent(
      "top",
      write("p.json", JSON.stringify(file)),
      "-n",
      "0",
      "--format",
      "markdown",
    ).split("\n");
    for (const value of values) {
      const cells = lines
        .find((line) => line.includes(` f${value} `))
        ?.split("|")
        .map((cell) => cell.trim());
      expect(cells).toContain(formatQuantity(value, unit));
    }
  }
});
