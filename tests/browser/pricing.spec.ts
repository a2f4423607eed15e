import { answer, expect, expectAccessible, rowsOf, test } from "./fixtures";

const RECORDING = "tests/data/recording/v1";
const LOG = "tests/data/recording/jobs.sacct";
const PRICED = [RECORDING, "--jobs", LOG, "--job-name", "model", "--rate", "0.5"];

test("the bill adds up, and says what the terminal says", async ({ page, open }) => {
  await open("report", ...PRICED, "#tab=bill");
  const top = answer("top", ...PRICED, "--by", "line");
  await expect(page.getByRole("list", { name: "Findings" })).toContainText(top.bill.headline);
  await expect(page.getByText("assumes that the profile is typical of those jobs")).toBeVisible();
  const bill = page.getByRole("grid", { name: "Bill" });
  await expect(bill).toContainText("cores held but idle");
  const rows = await rowsOf(bill);
  // The two jobs held 200 core-hours and used 40; the line has 18 of the 30 samples.
  expect(rows[0].where).toBe("grow.R:3");
  expect(rows[0].hours).toBeCloseTo(24);
  expect(rows[0].cost).toBeCloseTo(12);
  expect(rows.reduce((sum, row) => sum + Number(row.hours), 0)).toBeCloseTo(200);
  await expectAccessible(page);

  await bill.getByRole("link", { name: "grow.R:3" }).click();
  await expect(page).toHaveURL(/line=3/);
  await expect(page.getByRole("row").filter({ hasText: "c(out, i)" })).toContainText("24.0");
});

test("functions have a core-hours column", async ({ page, open }) => {
  await open("report", ...PRICED, "#tab=functions");
  await expect(page.getByRole("columnheader", { name: /core.hours/i }).first()).toBeVisible();
});

for (const more of [[], ["--anonymise"]]) {
  test(`a profile links to its jobs, and they link back ${more}`, async ({ page, open }) => {
    await open("report", ...PRICED, ...more, "#tab=bill");
    await page.getByRole("link", { name: "Show the 2 jobs" }).click();
    const jobs = page.getByRole("grid", { name: "Jobs" });
    await expect(jobs).toBeInViewport();
    expect((await rowsOf(jobs)).map(({ id }) => id)).toEqual(["102", "101"]);
    await expectAccessible(page);

    await page.keyboard.press("Escape");
    await expect(jobs.getByRole("row")).toHaveCount(3);
    await expect(jobs.getByRole("link")).toHaveCount(2);
    await jobs.getByRole("link").first().click();
    await expect(page.getByRole("tab", { name: "Bill" })).toBeVisible();
  });
}

test("a log among the inputs prices a recording of one of its jobs, and no other profile", async ({
  page,
  open,
}) => {
  await open("report", "tests/data/recording/recorded.sacct", RECORDING, `${RECORDING}/Rprof.out`, "#doc=1");
  await expect(page.getByRole("list", { name: "Findings" })).toContainText(
    "core-hours on 25 December 2026, in job 101",
  );
  await page.getByLabel("Input").selectOption("2");
  await expect(page.getByRole("tab", { name: "Bill" })).toHaveCount(0);
});
