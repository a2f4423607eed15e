import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/**
 * How the tests, the benchmark and the screenshot start the system's Chromium.
 * @returns {import("@playwright/test").LaunchOptions}
 */
export function launchOptions() {
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => [join(folder, "chromium"), join(folder, "chromium-browser")])
    .find(existsSync);
  if (!executablePath) throw new Error("chromium is not on the PATH; install the package of that name");
  // Chromium's sandbox refuses to start as root.
  return { executablePath, chromiumSandbox: process.getuid?.() !== 0, args: ["--disable-gpu"] };
}
