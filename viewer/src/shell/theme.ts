import { Store, useStore } from "./store";

export type Theme = "light" | "dark";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const theme = new Store<Theme>("light");

export function setTheme(chosen: Theme): void {
  document.documentElement.dataset.theme = chosen;
  theme.set(chosen);
}

const followSystem = () => setTheme(prefersDark.matches ? "dark" : "light");
prefersDark.addEventListener("change", followSystem);
followSystem();

export const useTheme = (): Theme => useStore(theme);

/** The present value of a variable of theme.css, such as "--muted", for drawing on a canvas. */
export function cssValue(variable: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(variable).trim();
}

const SERIES_COLOURS = 12;
/** The variable that colours a chart's nth series. */
export const seriesVariable = (index: number): string => `--series-${index % SERIES_COLOURS}`;
