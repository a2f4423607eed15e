import { defineConfig } from "@playwright/test";
import { launchOptions } from "./viewer/chromium.mjs";

export default defineConfig({
  testDir: "tests/browser",
  workers: 2,
  forbidOnly: true,
  reporter: "dot",
  timeout: 60_000,
  use: { viewport: { width: 1280, height: 800 }, launchOptions: launchOptions() },
});
