import "./header.css";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Select } from "../ui/controls";
import { shortPaths } from "../ui/text";
import { baseName, countOf } from "../ui/units";
import { documentAt, documents } from "./documents";
import { Help, type Shortcuts } from "./help";
import { useKeys } from "./keys";
import { linkToDocument, useLink } from "./link";
import { useSteadyHeight } from "./steady";
import { setTheme, useTheme } from "./theme";

/** A headline figure, read as one phrase: "12.4 s" "sampled". */
export interface Fact {
  value: string;
  label: string;
}

export interface Finding {
  rule: string;
  text: string;
  file: string | null;
  line: number | null;
  name: string | null;
}

export interface Warning {
  text: string;
  file: string | null;
  line: number | null;
}

interface Props {
  facts: readonly Fact[];
  findings?: readonly Finding[];
  /** The href of the view that shows what a finding is about, if it has one. */
  findingLink?(finding: Finding): string | undefined;
  warnings?: readonly Warning[];
  /** The page's own keys, by heading, for the "?" sheet. */
  shortcuts?: Shortcuts;
  /** The page's controls, for the top bar. */
  children?: ComponentChildren;
}

export function Header({ facts, findings = [], findingLink, warnings = [], shortcuts, children }: Props) {
  const summary = useRef<HTMLDivElement>(null);
  useSteadyHeight(summary);
  return (
    <header class="header">
      <div class="top-bar">
        <Title />
        <div class="top-controls">{children}</div>
        <ThemeButton />
        <Help shortcuts={shortcuts} />
      </div>
      <div ref={summary} class="summary">
        <ul class="facts" aria-label="Totals">
          {facts.map(({ value, label }) => (
            <li key={label}>
              <b>{value}</b> {label}
            </li>
          ))}
        </ul>
        {findings.length > 0 && (
          <ul class="findings" aria-label="Findings">
            {findings.map((finding) => {
              const href = findingLink?.(finding);
              return (
                <li key={finding.text} data-rule={finding.rule}>
                  {finding.text} {href && <a href={href}>Show&nbsp;→</a>}
                </li>
              );
            })}
          </ul>
        )}
        {warnings.length > 0 && <Warnings warnings={warnings} />}
      </div>
    </header>
  );
}

function Title() {
  const shown = documentAt(useLink());
  useEffect(() => {
    document.title = `${baseName(shown.name)} · spent`;
  }, [shown]);
  return (
    <>
      <svg class="logo" viewBox="0 0 16 16" aria-hidden="true">
        <path d="M1 2h14v3H1zm0 4.5h10v3H1zM1 11h5v3H1z" />
      </svg>
      <h1 title={shown.name}>
        spent {documents.length === 1 && <span>{baseName(shown.name) || shown.name}</span>}
      </h1>
      {documents.length > 1 && <InputMenu shown={shown.index} />}
    </>
  );
}

const INPUT_NAMES = shortPaths(documents.map(({ name }) => name));
/** Each input's page has a menu of its own, which takes over the keyboard's focus from the last one. */
let chosenFromMenu = false;

function InputMenu({ shown }: { shown: number }) {
  useLayoutEffect(() => {
    if (chosenFromMenu) document.querySelector<HTMLElement>(".top-bar > .select select")?.focus();
    chosenFromMenu = false;
  }, []);
  return (
    <Select
      label="Input"
      value={String(shown)}
      options={INPUT_NAMES.map((name, index) => [String(index), name])}
      onChange={(index) => {
        chosenFromMenu = true;
        location.assign(linkToDocument(Number(index)));
      }}
    />
  );
}

function ThemeButton() {
  const other = useTheme() === "dark" ? "light" : "dark";
  const toggle = () => setTheme(other);
  useKeys({ t: toggle });
  return (
    <button
      type="button"
      class="icon"
      aria-label={`Use the ${other} theme`}
      title="Theme (t)"
      onClick={toggle}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6" fill="none" stroke="currentColor" stroke-width="1.4" />
        <path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
      </svg>
    </button>
  );
}

function Warnings({ warnings }: { warnings: readonly Warning[] }) {
  const describe = ({ text, file, line }: Warning) =>
    file && line ? `${baseName(file)}:${line}: ${text}` : text;
  return (
    <details class="warnings">
      <summary>
        {countOf(warnings.length, "warning")} <span>{describe(warnings[0])}</span>
      </summary>
      <ul>
        {warnings.map((warning) => (
          <li key={describe(warning)}>{describe(warning)}</li>
        ))}
      </ul>
    </details>
  );
}
