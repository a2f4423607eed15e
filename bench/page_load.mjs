// Usage: node bench/page_load.mjs PAGE.html…
// Prints, as JSON, how long each report takes to become usable in Chromium, and its frame times in a zoom.
import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { launchOptions } from "../viewer/chromium.mjs";

const LOADS = 5;
const ZOOM_FRAMES = 60;

/**
 * @param {number[]} values
 * @param {number} fraction
 */
const quantile = (values, fraction) =>
  Math.round(10 * [...values].sort((a, b) => a - b)[Math.round(fraction * (values.length - 1))]) / 10;

/**
 * Runs in the page before its own script: notes when a frame has been shown with the first view in it.
 * The view is drawn within the page's script, so that frame has the source and the flame graph.
 */
function watchForFirstView() {
  const look = () => {
    if (!document.querySelector("[role=tabpanel]")) requestAnimationFrame(look);
    else setTimeout(() => performance.mark("usable"));
  };
  requestAnimationFrame(look);
}

/**
 * Runs in the page: turns the wheel once a frame, in and then out, and returns the time of each frame.
 * @param {number} count
 */
async function zoomFrames(count) {
  const canvas = document.querySelector(".flame canvas, .timeline canvas");
  if (!canvas) return [];
  const { left, top, width } = canvas.getBoundingClientRect();
  const times = [];
  await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < count; frame++) {
    const began = performance.now();
    const deltaY = frame < count / 2 ? -80 : 80;
    canvas.dispatchEvent(
      new WheelEvent("wheel", { deltaY, ctrlKey: true, clientX: left + width / 3, clientY: top + 50 }),
    );
    await new Promise(requestAnimationFrame);
    times.push(performance.now() - began);
  }
  return times;
}

/**
 * Opens a page in a new context, so that no compiled code is kept from the last.
 * @param {import("@playwright/test").Browser} browser
 * @param {string} argument A path, which may end in a fragment.
 * @param {boolean} zoom
 */
async function load(browser, argument, zoom) {
  const [path, fragment = ""] = argument.split(/(?=#)/);
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.addInitScript(watchForFirstView);
  await page.goto(pathToFileURL(path).href + fragment);
  const mark = await page.waitForFunction(() => performance.getEntriesByName("usable")[0]?.startTime);
  const usable = await mark.jsonValue();
  const frames = zoom ? await page.evaluate(zoomFrames, ZOOM_FRAMES) : [];
  await page.close();
  return { bytes: statSync(path).size, usable, frames };
}

const browser = await chromium.launch(launchOptions());
const names = process.argv.slice(2);
/** @type {Awaited<ReturnType<typeof load>>[][]} */
const loads = names.map(() => []);
// The pages take turns, so that a busy moment of the machine falls on them all.
for (let round = 0; round < LOADS; round++) {
  for (const [index, name] of names.entries()) loads[index].push(await load(browser, name, round === 0));
}
const pages = loads.map(([{ bytes, frames }], index) => ({
  page: names[index],
  bytes,
  usable_ms: quantile(
    loads[index].map(({ usable }) => usable),
    0.5,
  ),
  zoom_frame_median_ms: frames.length > 0 ? quantile(frames, 0.5) : null,
  zoom_frame_p95_ms: frames.length > 0 ? quantile(frames, 0.95) : null,
}));
console.log(JSON.stringify({ browser: `Chromium ${browser.version()}`, pages }, null, 2));
await browser.close();
