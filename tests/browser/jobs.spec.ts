import { readFileSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Page } from "@playwright/test";
import { answer, expect, expectAccessible, rowsOf, spent, test } from "./fixtures";

const MONTH = "examples/cluster/march.sacct";

const panel = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const wasters = (page: Page) => rowsOf(panel(page, "Largest wasters"));
const jobs = (page: Page) => rowsOf(panel(page, "Jobs"));

/** The page's totals and its largest waster are those of `spent jobs` with the same filters. */
async function expectSameAs(page: Page, ...words: string[]) {
  const [shown] = await wasters(page);
  const key = "wastedBilling" in shown ? "wasted_billing_hours" : "wasted_core_seconds";
  const { jobs, groups } = answer("jobs", ...words, "--by", "account", "--sort", key);
  await expect(page.getByRole("list", { name: "Totals" })).toContainText(`${jobs.toLocaleString("en")} job`);
  const [expected] = groups;
  expect(shown.name).toBe(expected.key.account);
  expect(shown.jobs).toBe(expected.jobs);
  expect(shown.core).toBeCloseTo(expected.core_hours, 2);
  expect(shown.wastedBilling ?? shown.wasted).toBeCloseTo(expected[key] / ("wasted" in shown ? 3600 : 1), 2);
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
  await expect(page.getByRole("main")).toContainText("No job matches.");
  await expect(page.getByRole("list", { name: "Totals" })).toHaveText("0 jobs");
});

test("a search or a name narrows the totals too, within any period", async ({ page, open }) => {
  const zone = ["--timezone", "Europe/Brussels"];
  await open("report", MONTH, ...zone, "#wasters=account&q=lattice");
  await expectSameAs(page, MONTH, ...zone, "--name", ".*lattice.*");
  await expect(page.getByRole("group", { name: "Filters" })).toContainText("CET/CEST");
  await page.getByLabel("From").fill("2026-03-27");
  await page.getByLabel("To", { exact: true }).fill("2026-03-30");
  const days = ["--since", "2026-03-27", "--until", "2026-03-31"];
  await expectSameAs(page, MONTH, ...zone, ...days, "--name", ".*lattice.*");
});

test("findings follow the filter", async ({ page, open }) => {
  for (const user of ["ann", "emil", "ivo"]) {
    await open("report", MONTH, `#user=${user}`);
    const texts = answer("jobs", MONTH, "--user", user).findings.map(
      ({ text }: { text: string }) => `${text} Show →`,
    );
    await expect(page.getByRole("list", { name: "Findings" }).getByRole("listitem")).toHaveText(texts);
  }
});

test("a week can be picked, and a label shows hours that it cuts", async ({ page, open }) => {
  await open("report", MONTH, "#wasters=account&user=ivo&from=518&to=678");
  await expect(page.getByRole("button", { name: /^Undo: 2026-03-\d\d \d\d:00 to/ })).toBeVisible();
  await page.getByLabel("Period").selectOption("Week of 2026-03-23");
  await expect(page.getByRole("button", { name: "Undo: 2026-03-23 to 2026-03-29" })).toBeVisible();
  await expectSameAs(page, MONTH, "--user", "ivo", "--since", "2026-03-23", "--until", "2026-03-30");
});

test("a month is exact where the page's sums go by weeks", async ({ page, open, write }) => {
  // 600 users for 330 days are 198,000 sums.
  const rows = Array.from({ length: 600 }, (_, job) => {
    const start = 1767225600 + job * 600;
    return `${job + 1}|u${job}|a${job % 7}|COMPLETED|${start}|330-00:00:00|4|${job * 9000}|4G|\n${job + 1}.batch||||||||| ${job}M`;
  });
  const header = "JobID|User|Account|State|Start|Elapsed|NCPUS|TotalCPU|ReqMem|MaxRSS";
  const log = write("year.sacct", `${header}\n${rows.join("\n")}\n`);
  await open("report", log, "#wasters=account");
  await expect(panel(page, "Cores in use")).toContainText("drag to choose weeks");
  await page.getByLabel("Period").selectOption("April 2026");
  await expectSameAs(page, log, "--since", "2026-04-01", "--until", "2026-05-01");
});

test("a job opens into its card and advice, and Back closes it", async ({ page, open }) => {
  await open("report", MONTH, "#user=ann&name=model");
  const [{ id }] = await jobs(page);
  await panel(page, "Jobs").locator('[data-column="id"]').first().click();
  const card = page.getByRole("dialog", { name: `Job ${id} · model` });
  const squeezed = (text: string) => text.replace(/[█-▏]/g, "").replace(/\s+/g, " ");
  const shown = squeezed(await card.innerText());
  const lines =
    spent("jobs", MONTH, "--job", String(id)).match(/^\s*(State|Held|CPU|Memory|Walltime) .*/gm) ?? [];
  expect(lines).toHaveLength(5);
  for (const line of lines)
    expect(shown).toContain(
      squeezed(line)
        .replace(/ \(n\d+\)/, "")
        .trim(),
    );
  const [advice] = answer("jobs", MONTH, "--advise", "--name", "model").advice;
  await expect(card.locator("pre")).toContainText(advice.directives);
  await expectAccessible(page);
  await page.goBack();
  await expect(card).toHaveCount(0);
  await page.goForward();
  await expect(card).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(card).toHaveCount(0);
  await expect(page.getByRole("button", { name: "Undo: user: ann" })).toBeVisible();
});

test("a user whom the page lacks has no jobs, and users are in natural order", async ({ page, open }) => {
  await open("report", MONTH, "--anonymise", "#user=nobody");
  await expect(page.getByRole("list", { name: "Totals" })).toHaveText("0 jobs");
  const users = await page.getByRole("combobox", { name: "User" }).getByRole("option").allInnerTexts();
  expect(users.slice(0, 4)).toEqual(["all", "user1", "user2", "user3"]);
});

test("the findings scroll away, and the table gets the screen", async ({ page, open }) => {
  await page.setViewportSize({ width: 1366, height: 650 });
  await open("report", MONTH);
  await panel(page, "Jobs").evaluate((table) => table.scrollIntoView(false));
  await expect(page.getByRole("list", { name: "Findings" })).not.toBeInViewport();
  await expect(page.getByRole("searchbox")).toBeInViewport();
  await expect(panel(page, "Jobs").getByRole("row").nth(18)).toBeInViewport();
});

test("--anonymise leaves no name, and changes no number", async ({ page, open, write }) => {
  const log = write("ann.sacct", `${readFileSync(MONTH, "utf8")}ann's broken line\n`);
  await open("report", log, "--anonymise");
  expect(await page.locator("body").textContent()).not.toMatch(/\bann\b|ecology|\bmodel\b|lattice/);
  const [shown] = await wasters(page);
  expect(shown.name).toMatch(/^user\d+$/);
  expect(shown.core).toBeCloseTo(answer("jobs", MONTH, "--sort", "wasted-billing").groups[0].core_hours, 2);
});

test("a large log keeps exact totals and says that its table is partial", async ({ page, open, write }) => {
  const rows = Array.from({ length: 21_000 }, (_, job) => {
    const start = 1772323200 + job * 1500;
    return `${job + 1}|u${job % 97}|a${job % 7}|COMPLETED|${start}|${100 + (job % 5000)}|4|${job % 900}|4G|\n${job + 1}.batch||||||||| ${job % 4000}M`;
  });
  const header = "JobID|User|Account|State|Start|ElapsedRaw|NCPUS|TotalCPU|ReqMem|MaxRSS";
  const log = write("year.sacct", `${header}\n${rows.join("\n")}\n`);
  await open("report", log, "#wasters=account&user=u5");
  await expectSameAs(page, log, "--user", "u5");
  await expect(panel(page, "Jobs")).toContainText(/the 2\d\d costliest of 217 jobs are listed/);
  expect(statSync(fileURLToPath(page.url())).size).toBeLessThan(2e6);
});

test("a small user's jobs are listed on a large log", async ({ page, open, write }) => {
  const rows = Array.from({ length: 21_000 }, (_, job) => `${job + 10}|big|COMPLETED|01:00:00|8`);
  const log = write(
    "many.sacct",
    `JobID|User|State|Elapsed|NCPUS\n${rows.join("\n")}\n1|small|FAILED|00:01:00|1\n`,
  );
  await open("report", log, "#user=small");
  expect(await jobs(page)).toMatchObject([{ id: "1" }]);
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
    return `${job + 1}|u${job}|a${job % 7}|COMPLETED|${start}|20-00:00:00|4|${job * 9000}|4G|\n${job + 1}.batch||||||||| ${job}M`;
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

const SITE = ["--site", "examples/cluster/site.yaml"];

test("billing, GPUs, cost and energy are the command line's, under a search too", async ({ page, open }) => {
  for (const [fragment, filter] of [
    ["#wasters=account", []],
    ["#wasters=account&q=emil", ["--user", "emil"]],
  ] as const) {
    await open("report", MONTH, ...SITE, fragment);
    const { totals, groups } = answer(
      "jobs",
      MONTH,
      ...SITE,
      ...filter,
      "--by",
      "account",
      "--sort",
      "wasted-billing",
    );
    const shown = (await wasters(page)).find(({ name }) => name === "vision");
    const expected = groups.find(({ key }: { key: { account: string } }) => key.account === "vision");
    expect(shown?.wastedBilling).toBeCloseTo(expected.wasted_billing_hours, 1);
    expect(shown?.billing).toBeCloseTo(expected.billing_hours, 1);
    expect(shown?.gpu).toBeCloseTo(expected.gpu_efficiency, 3);
    expect(shown?.cost).toBeCloseTo(expected.cost, 2);
    const whole = (value: number) => Math.round(value).toLocaleString("en");
    const facts = page.getByRole("list", { name: "Totals" });
    await expect(facts).toContainText(`${whole(totals.billing_hours)} billing-hours`);
    await expect(facts).toContainText(`${whole(totals.idle_gpu_seconds / 3600)} GPU-hours idle, or more`);
    await expect(facts).toContainText(`${whole(totals.energy_kwh)} kWh, estimated`);
  }
  const [row] = await jobs(page);
  const [job] = answer("jobs", MONTH, ...SITE, "--job", String(row.id)).rows;
  expect(row.billing).toBeCloseTo(job.billing_hours, 3);
  expect(row.gpu).toBeCloseTo(job.gpu_efficiency, 3);
  await panel(page, "Jobs").getByText(String(row.id)).click();
  await expect(page.getByRole("dialog")).toContainText("at the peak; the mean is not in the logs");
});
