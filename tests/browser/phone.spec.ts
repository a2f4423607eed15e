import type { Page } from "@playwright/test";
import { expect, settled, test } from "./fixtures";
import { chartPoint, details, flamePoint, grid, totals, writeModel } from "./profile_helpers";

const [WIDTH, HEIGHT] = [360, 640];
test.use({ viewport: { width: WIDTH, height: HEIGHT }, hasTouch: true, isMobile: true });

/** Moves each finger from a point by some pixels to the right. Playwright itself can only tap. */
async function swipe(page: Page, ...fingers: [point: [number, number], by: number][]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  for (let step = 0; step <= 4; step++) {
    await session.send("Input.dispatchTouchEvent", {
      type: step === 0 ? "touchStart" : "touchMove",
      touchPoints: fingers.map(([[x, y], by], id) => ({ id, x: x + (by * step) / 4, y })),
    });
    await settled(page);
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

for (const words of [
  ["report", "examples/futhark/signal.json", "examples/r/model.out"],
  ["report", "examples/r/model.out", "#search=lm&ignore=fn:sample"],
  ["report", "examples/leak/leak.eventlog"],
  ["report", "examples/accelerate/segmented.acc", "examples/accelerate/segmented.log"],
  ["report", "examples/cluster/march.sacct"],
  ["diff", "examples/r/model.out", "examples/r/model-fixed.out"],
]) {
  test(`no control of ${words.slice(0, 2).join(" ")} runs off a phone's edge`, async ({ page, open }) => {
    await open(...words);
    const tabs = await page.getByRole("tab").all();
    for (const tab of tabs.length > 0 ? tabs : [undefined]) {
      await tab?.tap();
      await settled(page);
      const beyond = await page
        .locator(":is(button, select, input):not(.grid *, [role=tab])")
        .evaluateAll(
          (controls, width) =>
            controls.filter((one) => one.getBoundingClientRect().right > width).map((one) => one.outerHTML),
          WIDTH,
        );
      expect(beyond).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(WIDTH);
    }
  });
}

test("the header scrolls away, and what is tapped is described in sight", async ({ page, open, write }) => {
  await open("report", writeModel(write), "#tab=functions");
  await page.evaluate(() => scrollTo(0, document.querySelector("header")?.offsetHeight ?? 0));
  await expect(totals(page)).not.toBeInViewport();
  await expect(page.getByRole("tablist")).toBeInViewport();
  await grid(page, "Functions").getByText("grow").tap();
  await expect(details(page).getByRole("heading", { name: "grow" })).toBeInViewport();
});

test("a finger drags over a chart", async ({ page, open, write }) => {
  await open("report", writeModel(write), "#tab=memory");
  await page.locator(".u-over").scrollIntoViewIfNeeded();
  const [from, to] = [await chartPoint(page, 0.45, 0.5), await chartPoint(page, 0.75, 0.5)];
  await swipe(page, [from, to[0] - from[0]]);
  await expect(totals(page)).toContainText("30.0 ms time (30.0% of all)");
});

test("fingers zoom and pan the flame graph", async ({ page, open, write }) => {
  await open("report", writeModel(write));
  await page.locator(".flame canvas").scrollIntoViewIfNeeded();
  const [left, right] = [await flamePoint(page, 0.4, 1), await flamePoint(page, 0.6, 1)];
  const gap = right[0] - left[0];
  await swipe(page, [left, -gap / 2], [right, gap / 2]);
  await expect(page.getByRole("button", { name: "Reset zoom" })).toContainText("2.0×");
  await swipe(page, [await flamePoint(page, 0.9, 1), -4 * gap]);
  await expect(page).toHaveURL(/#zoom=0\.(50|49)\d*-1\.0+$/);
});
