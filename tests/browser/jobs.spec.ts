import { readFileSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Page } from "@playwright/test";
import { answer, expect, expectAccessible, rowsOf, test } from "./fixtures";

const MONTH = "examples/cluster/march.sacct";

const panel = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const wasters = (page: Page) => rowsOf(panel(page, "Largest wasters"));
const jobs = (page: Page) => rowsOf(panel(page, "Jobs"));

/** The page's totals and its largest waster are those of `spent jobs` with the same filters. */
async function expectSameAs(page: Page, ...words: string[]) {
  const { jobs, groups } = answer("jobs", ...words, "--by", "account", "--sort", "wasted");
  await expect(page.getByRole("list", { name: "Totals" })).toContainText(`${jobs.toLocaleString("en")} job`);
  const [shown, expected] = [(await wasters(page))[0], groups[0]];
  expect(shown.name).toBe(expected.key.account);
  expect(shown.jobs).toBe(expected.jobs);
  expect(shown.core).toBeCloseTo(expected.core_hours, 2);
  expect(shown.wasted).toBeCloseTo(expected.wasted_core_seconds / 3600, 2);
  expect(shown.cpu).toBeCloseTo(expected.cpu_efficiency, 4);
  expect(shown.memory).toBeCloseTo(expected.mem_efficiency, 4);
}

test.use({ viewport: { width: 1600, height: 1000 } });

test("the dashboard opens on the command line's answer", async ({ page, open }) => {
  await open("report", MONTH, "#wasters=account");
  await expectSameAs(page, MONTH);
  await expect(page.getByRole("list", { name: "Findings" })).toContainText("ann's model holds 8 cores");
  await expect(page.getByRole("img", { name: /over time/ })).toHaveCount(2);
  await expectAccessible(page);
});

test("clicks filter everything, and Back undoes them", async ({ page, open }) => {
  await open("report", MONTH, "#wasters=account");
  await panel(page, "Outcomes")
    .getByRole("button", { name: /failed/ })
    .click();
  await expectSameAs(page, MONTH, "--state", "failed");
  await panel(page, "Cores in use").getByRole("button", { name: "emil" }).click();
  await expectSameAs(page, MONTH, "--state", "failed", "--user", "emil");
  expect(new Set((await jobs(page)).map(({ user, outcome }) => `${user} ${outcome}`))).toEqual(
    new Set(["emil failed"]),
  );
  await page.goBack();
  await expectSameAs(page, MONTH, "--state", "failed");
  await page.keyboard.press("Escape");
  await expectSameAs(page, MONTH);
});

test("a drag chooses a time, and jobs that span its ends are split", async ({ page, open }) => {
  await open("report", MONTH, "#wasters=account");
  const box = await panel(page, "Cores in use").locator(".u-over").boundingBox();
  if (!box) throw new Error("no chart");
  await page.mouse.move(box.x + box.width * 0.3, box.y + 50);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width * 0.36, box.y + 50, { steps: 4 });
  await page.mouse.up();
  const crumbs = page.getByRole("group", { name: "Filters" }).getByRole("button");
  await expect(crumbs).toHaveCount(1);
  const [since, until] = (await crumbs.innerText()).match(/2026-\S+ \d\d:\d\d/g) ?? [];
  await expectSameAs(page, MONTH, "--since", `${since}`, "--until", `${until}`);
});

test("a band of waits filters the jobs", async ({ page, open }) => {
  await open("report", MONTH);
  const rows: { wait_seconds: number }[] = answer("jobs", MONTH, "--list").rows;
  const count = rows.filter(({ wait_seconds }) => wait_seconds >= 3600 && wait_seconds < 4 * 3600).length;
  await panel(page, "Waits")
    .getByRole("button", { name: /^1 h to 4 h/ })
    .click();
  await expect(page.getByRole("list", { name: "Totals" })).toContainText(`${count} jobs`);
  await expect(panel(page, "Jobs")).toContainText(`${count} listed`);
});

test("a finding leads to its jobs, and the table can be searched", async ({ page, open }) => {
  await open("report", MONTH);
  await page.getByRole("listitem").filter({ hasText: "ann's model holds" }).getByRole("link").click();
  await expect(panel(page, "Jobs")).toContainText(`${answer("jobs", MONTH, "--name", "model").jobs} listed`);
  await page.getByRole("searchbox").fill("no such job");
  await expect(panel(page, "Jobs")).toContainText("No job matches.");
});

test("--anonymise leaves no name, and changes no number", async ({ page, open, write }) => {
  const log = write("ann.sacct", `${readFileSync(MONTH, "utf8")}ann's broken line\n`);
  await open("report", log, "--anonymise");
  expect(await page.locator("body").textContent()).not.toMatch(/\bann\b|ecology|\bmodel\b|lattice/);
  const [shown] = await wasters(page);
  expect(shown.name).toMatch(/^user\d+$/);
  expect(shown.core).toBeCloseTo(answer("jobs", MONTH, "--sort", "wasted").groups[0].core_hours, 2);
});

test("a large log keeps exact totals and says that its table is partial", async ({ page, open, write }) => {
  const rows = Array.from({ length: 21_000 }, (_, job) => {
    const start = 1772323200 + job * 1500;
    return `${job + 1}|u${job % 97}|a${job % 7}|COMPLETED|${start}|${100 + (job % 5000)}|4|${job % 900}|4G|\n${job + 1}.0||||||||| ${job % 4000}M`;
  });
  const header = "JobID|User|Account|State|Start|ElapsedRaw|NCPUS|TotalCPU|ReqMem|MaxRSS";
  const log = write("year.sacct", `${header}\n${rows.join("\n")}\n`);
  await open("report", log, "#wasters=account&user=u5");
  await expectSameAs(page, log, "--user", "u5");
  await expect(panel(page, "Jobs")).toContainText("only the 20,000 costliest of 21,000 jobs");
  expect(statSync(fileURLToPath(page.url())).size).toBeLessThan(2e6);
});

test("names stay text, and what is unknown is said to be", async ({ page, open, write }) => {
  const name = "</script><img src=x>";
  await open(
    "report",
    write("odd.sacct", `JobID|User|Elapsed|NCPUS|JobName\n1|${name}|01:00:00|2|${name}\n`),
  );
  expect((await jobs(page))[0]).toMatchObject({ name, user: name, core: 2, cpu: "–" });
  await expect(panel(page, "Cores in use")).toContainText("The logs do not say when jobs started.");
});

test("waste and cost that the logs cannot give are not shown as zero", async ({ page, open, write }) => {
  const rows = "1|ann|FAILED|01:00:00|2\n2|bob|COMPLETED|01:00:00|2\n";
  await open("report", write("no-cpu.sacct", `JobID|User|State|Elapsed|NCPUS\n${rows}`));
  expect(await wasters(page)).toMatchObject([{ wasted: 2 }, { wasted: "–" }]);
  await open("report", write("no-cores.sacct", `JobID|User|State|Elapsed|Priority\n${rows}`), "--rate", "1");
  await expect(page.getByRole("list", { name: "Totals" })).toHaveText("2 jobs");
  const cored = write("cores.sacct", `JobID|User|State|Elapsed|NCPUS\n${rows}`);
  const coreless = write("other.sacct", "JobID|User|State|Elapsed|Priority\n3|cy|FAILED|01:00:00|2\n");
  await open("report", cored, coreless, "--rate", "1");
  expect(await jobs(page)).toMatchObject([{ cost: 2 }, { cost: 2 }, { id: "3", cost: "–" }]);
});

test("a laptop's screen has room for each job's waste and efficiencies", async ({ page, open }) => {
  await page.setViewportSize({ width: 1280, height: 1200 });
  await open("report", MONTH);
  expect(Object.keys((await jobs(page))[0])).toEqual(
    expect.arrayContaining(["wasted", "cpu", "memory", "wall"]),
  );
});

test("with too many sums for hours, filters go by days and stay exact", async ({ page, open, write }) => {
  // 400 users for 480 hours are 192,000 sums.
  const rows = Array.from({ length: 400 }, (_, job) => {
    const start = 1772323200 + job * 600;
    return `${job + 1}|u${job}|a${job % 7}|COMPLETED|${start}|20-00:00:00|4|${job * 9000}|4G|\n${job + 1}.0||||||||| ${job}M`;
  });
  const header = "JobID|User|Account|State|Start|Elapsed|NCPUS|TotalCPU|ReqMem|MaxRSS";
  const log = write("long.sacct", `${header}\n${rows.join("\n")}\n`);
  await open("report", log, "#wasters=account&from=1&to=2");
  const days = ["--since", "2026-03-02", "--until", "2026-03-04"];
  await expect(page.getByRole("group", { name: "Filters" })).toContainText("2026-03-02 to 2026-03-03");
  await expect(panel(page, "Cores in use")).toContainText("mean of each hour · drag to choose days");
  await expectSameAs(page, log, ...days);
  await page.getByRole("combobox", { name: "Account" }).selectOption("a3");
  await expect(panel(page, "Cores in use")).toContainText("mean of each day");
  const { jobs } = answer("jobs", log, ...days, "--account", "a3");
  await expect(page.getByRole("list", { name: "Totals" })).toContainText(`${jobs} jobs`);
});
