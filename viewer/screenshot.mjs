// Usage: node viewer/screenshot.mjs PAGE.html PICTURE.png
// Takes a picture of a profile's report after following the link of its first finding.
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { launchOptions } from "./chromium.mjs";

const [report, picture] = process.argv.slice(2);
const browser = await chromium.launch(launchOptions());
const page = await browser.newPage({ viewport: { width: 1200, height: 760 }, deviceScaleFactor: 1.5 });
await page.goto(pathToFileURL(report).href);
await page.getByRole("list", { name: "Findings" }).getByRole("link").first().click();
await page.mouse.move(0, 0);
await page.screenshot({ path: picture });
await browser.close();
