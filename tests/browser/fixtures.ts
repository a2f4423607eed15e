import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { test as base, expect as baseExpect, type Locator, type Page } from "@playwright/test";
import axe from "axe-core";

const root = fileURLToPath(new URL("../..", import.meta.url));
const binary = resolve(root, process.env.SPENT ?? "build/release/spent");

/** Runs spent in the repository's root and returns its standard output. */
export function spent(...words: string[]): string {
  const env = { ...process.env, TZ: "UTC" };
  return execFileSync(binary, words, { cwd: root, env, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

export const answer = (...words: string[]) => JSON.parse(spent(...words, "--format", "json"));

/** Only a failure takes this long, so it can be generous to a busy machine. */
export const expect = baseExpect.configure({ timeout: 20_000 });

declare global {
  interface Window {
    /** The address of the last change of fragment that the page was told of. */
    heardOf: string;
  }
}

/**
 * Waits until the page has heard of its present fragment and has drawn it. A change of fragment, of size or of
 * scrolling reaches the page after the action that caused it has returned, and a plain read does not try again.
 */
export function settled(page: Page): Promise<void> {
  return page.evaluate(async () => {
    const frame = () => new Promise(requestAnimationFrame);
    while (window.heardOf !== location.href) await frame();
    // Sizes are observed after the first frame's callbacks.
    await frame();
    await frame();
  });
}

interface Fixtures {
  /** Runs `spent WORDS -o FILE` and opens the page, at the fragment if the last word is one. */
  open(...words: string[]): Promise<void>;
  /** Writes a file in the test's own folder and returns its path. */
  write(name: string, contents: string | Uint8Array): string;
}

/** A test that opens a page fails if the page logs an error or makes a request. */
export const test = base.extend<Fixtures>({
  open: async ({ page }, use, info) => {
    const problems: string[] = [];
    const pages: string[] = [];
    page.on("pageerror", (error) => problems.push(String(error)));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on(
      "request",
      (request) => pages.includes(request.url().split("#")[0]) || problems.push(request.url()),
    );
    await page.addInitScript(() => {
      window.heardOf = location.href;
      addEventListener("hashchange", ({ newURL }) => {
        window.heardOf = newURL;
      });
    });
    await use(async (...words) => {
      const fragment = words.at(-1)?.startsWith("#") ? words.pop() : "";
      const file = info.outputPath(`report-${pages.length}.html`);
      spent(...words, "-o", file);
      pages.push(pathToFileURL(file).href);
      await page.goto(`${pages.at(-1)}${fragment}`);
      await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
      await settled(page);
    });
    expect(problems).toEqual([]);
  },
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  write: async ({}, use, info) => {
    await use((name, contents) => {
      const path = info.outputPath(name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, contents);
      return path;
    });
  },
});

/** No serious or critical axe violation in what is on screen, in either theme. */
export async function expectAccessible(page: Page): Promise<void> {
  await settled(page);
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    // The themes differ only in colour, so the other rules need run only once.
    const options = {
      resultTypes: ["violations"],
      ...(colorScheme === "dark" && { runOnly: ["color-contrast", "link-in-text-block"] }),
    };
    const { violations } = await page.evaluate<axe.AxeResults>(`axe.run(${JSON.stringify(options)})`);
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(
      serious.map(({ id, nodes }) => `${colorScheme}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    ).toEqual([]);
  }
}

/** The rows of a table that are in sight, by column id: exact numbers, or text. */
export async function rowsOf(grid: Locator): Promise<Record<string, string | number>[]> {
  await settled(grid.page());
  return grid
    .locator(".grid-body > [role=row]")
    .evaluateAll((rows) =>
      rows.map((row) =>
        Object.fromEntries(
          Array.from(row.querySelectorAll<HTMLElement>("[data-column]"), ({ dataset, textContent }) => [
            dataset.column,
            dataset.value === undefined ? textContent : Number(dataset.value),
          ]),
        ),
      ),
    );
}
