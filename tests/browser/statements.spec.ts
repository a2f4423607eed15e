import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { answer, expect, test } from "./fixtures";

const INPUT = ["examples/cluster/march.sacct", "--site", "examples/cluster/site.yaml"];
const money = (value: number) =>
  value.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

test.use({ viewport: { width: 390, height: 800 } });

test("a statement has its account's figures, needs no other file, and fits a phone and a sheet", async ({
  page,
}, info) => {
  const folder = info.outputPath("march");
  answer("statements", ...INPUT, "--month", "2026-03", "-o", folder);
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(`${folder}/genomics-2026-03.html`).href);

  const { totals, groups } = answer("jobs", ...INPUT, "--account", "genomics", "--by", "user");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("genomics");
  await expect(page.locator(".total")).toHaveText(`${money(totals.cost)} EUR`);
  const rows = page.getByRole("table", { name: "Users" }).locator("tbody tr");
  await expect(rows).toHaveCount(groups.length);
  await expect(rows.first()).toContainText(groups[0].key.user);
  await expect(rows.first()).toContainText(money(groups[0].cost));
  await expect(page.getByRole("listitem").first()).toContainText("chen's assemble asks for 240 GiB");
  expect(requests).toHaveLength(1);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);

  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
  expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
  const sheets = (await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g);
  expect(sheets).toHaveLength(1);
});
