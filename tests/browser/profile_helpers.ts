import type { Page } from "@playwright/test";
import { AXIS, ROW } from "../../viewer/src/flame/metrics";
import { expect, rowsOf, settled } from "./fixtures";

export const MiB = 2 ** 20;

const MODEL = `grow <- function(n) {
  out <- c() # starts empty
  for (i in seq_len(n)) out <- c(out, i)
  out
}
fit <- function(x) sum(x)
main <- function() {
  x <- grow(1e5)
  fit(x)
  grow(10)
}
`;

/** Ten samples of 10 ms, each with the heap in MiB. */
const SAMPLES: [number, string][] = [
  [1, '"c" 1#3 "grow" 1#8 "main"'],
  [2, '"c" 1#3 "grow" 1#8 "main"'],
  [4, '"c" 1#3 "grow" 1#8 "main"'],
  [8, '"c" 1#3 "grow" 1#8 "main"'],
  [3, '"<GC>" "c" 1#3 "grow" 1#8 "main"'],
  [3, '1#6 "fit" 1#9 "main"'],
  [4, '1#6 "fit" 1#9 "main"'],
  [4, '1#6 "fit" 1#9 "main"'],
  [6, '1#3 "grow" 1#10 "main"'],
  [6, '1#3 "grow" 1#10 "main"'],
];

/** A made-up R profile with its source, small enough to work out every figure. Returns its path. */
export function writeModel(write: (name: string, contents: string) => string): string {
  write("model.R", MODEL);
  const header = "memory profiling: GC profiling: line profiling: sample.interval=10000\n#File 1: model.R\n";
  return write(
    "model.out",
    header + SAMPLES.map(([heap, stack]) => `:0:${(heap * MiB) / 8}:0:0:${stack} \n`).join(""),
  );
}

export const grid = (page: Page, name: string) => page.getByRole("grid", { name, exact: true });
export const details = (page: Page) => page.getByRole("complementary", { name: "Details" });
export const totals = (page: Page) => page.getByRole("list", { name: "Totals" });
export const showTab = (page: Page, name: string) => page.getByRole("tab", { name }).click();
export const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

/** The point of the flame graph at a fraction of its width, in a row counted from 0. */
export async function flamePoint(page: Page, across: number, row: number): Promise<[number, number]> {
  await settled(page);
  const box = await page.getByRole("application", { name: "Flame graph" }).locator("canvas").boundingBox();
  if (!box) throw new Error("the flame graph is not in sight");
  return [box.x + across * box.width, box.y + AXIS + (row + 0.5) * ROW];
}

/** Points at a frame and gives its tooltip as {name, LABEL: text}; empty on the background. */
export async function frameAt(page: Page, across: number, row: number): Promise<Record<string, string>> {
  await page.mouse.move(...(await flamePoint(page, across, row)));
  return tooltipOf(page);
}

export function tooltipOf(page: Page): Promise<Record<string, string>> {
  return page.getByRole("tooltip").evaluateAll(([tip]) => {
    const figures = Array.from(tip?.querySelectorAll("dt") ?? [], (term) => [
      term.textContent,
      term.nextSibling?.textContent,
    ]);
    return tip ? { name: tip.querySelector("b")?.textContent, ...Object.fromEntries(figures) } : {};
  });
}

/** Drags across the chart, between two fractions of its width. */
export async function dragChart(page: Page, from: number, to: number): Promise<void> {
  await page.mouse.move(...(await chartPoint(page, from, 0.5)));
  await page.mouse.down();
  await page.mouse.move(...(await chartPoint(page, to, 0.5)), { steps: 3 });
  await page.mouse.up();
}

/** `up` is a fraction of the chart's height, from its foot. */
export async function chartPoint(page: Page, across: number, up: number): Promise<[number, number]> {
  await settled(page);
  await expect(page.locator(".u-over")).toBeVisible();
  const box = await page.locator(".u-over").boundingBox();
  if (!box) throw new Error("no chart is in sight");
  return [box.x + across * box.width, box.y + (1 - up) * box.height];
}

/** One of the side panel's lists, as [name, exact value]. */
export async function costList(page: Page, title: string): Promise<[string, number][]> {
  await settled(page);
  return details(page)
    .getByRole("list", { name: title, exact: true })
    .getByRole("listitem")
    .evaluateAll((items) =>
      items.map((item): [string, number] => [
        item.querySelector<HTMLElement>(".cost-name")?.title ?? "",
        Number(item.dataset.value),
      ]),
    );
}

/** The lines of the source pane that have a figure in a column. */
export async function lineCosts(page: Page, column: string): Promise<Record<number, number>> {
  const rows = await rowsOf(grid(page, "Source"));
  return Object.fromEntries(rows.filter((row) => row[column]).map((row) => [row.line, row[column]]));
}

export const selectedLine = (page: Page) => grid(page, "Source").locator("[aria-selected=true] .line-number");
