// Usage: node viewer/screenshot.mjs PAGE.html PICTURE.png
// Takes a picture of a recording's timeline, with its last track open.
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { launchOptions } from "./chromium.mjs";

const [report, picture] = process.argv.slice(2);
const browser = await chromium.launch(launchOptions());
const page = await browser.newPage({ viewport: { width: 1200, height: 760 }, deviceScaleFactor: 1.5 });
await page.goto(pathToFileURL(report).href);
await page.getByRole("list", { name: "Findings" }).getByRole("link").first().click();
await page.getByRole("application", { name: "Timeline" }).getByRole("button").last().click();
await page.mouse.move(0, 0);
await page.screenshot({ path: picture });
await browser.close();
