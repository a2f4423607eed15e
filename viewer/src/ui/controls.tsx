import "./controls.css";
import { useRef } from "preact/hooks";
import { useKeys } from "../shell/keys";
import { go, useLink } from "../shell/link";

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly (readonly [value: Value, text: string])[];
  onChange(value: Value): void;
}

/** One of many. */
export function Select<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>) {
  return (
    <label class="select">
      <span>{label}</span>
      <select
        aria-label={label}
        value={value}
        onChange={(event) => onChange(event.currentTarget.value as Value)}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** One of a few, all in sight. */
export function Segments<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button type="button" key={option} aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </div>
  );
}

interface ToggleProps {
  label: string;
  value: boolean;
  onChange(value: boolean): void;
}

export function Toggle({ label, value, onChange }: ToggleProps) {
  return (
    <label class="toggle">
      <input type="checkbox" checked={value} onChange={() => onChange(!value)} />
      {label}
    </label>
  );
}

/** The page's one search field, kept in the link under `name`. "/" goes to it and Escape empties it. */
export function SearchField({ label, name }: { label: string; name: string }) {
  const field = useRef<HTMLInputElement>(null);
  const typing = useRef({});
  useKeys({ "/": () => field.current?.select() });
  return (
    <input
      ref={field}
      type="search"
      aria-label={label}
      placeholder={matchMedia("(pointer: coarse)").matches ? label : `${label}  ( / )`}
      spellcheck={false}
      autocapitalize="off"
      value={useLink()[name] ?? ""}
      onInput={(event) => go({ [name]: event.currentTarget.value }, typing.current)}
      onBlur={() => {
        typing.current = {};
      }}
      onKeyDown={({ key, currentTarget }) => {
        if (key === "Escape") go({ [name]: undefined });
        if (key === "Escape" || key === "Enter") currentTarget.blur();
      }}
    />
  );
}

/** A filter in force, and the way to undo it. */
export function Crumb({ text, onRemove }: { text: string; onRemove(): void }) {
  return (
    <button
      type="button"
      class="crumb"
      aria-label={`Undo: ${text}`}
      title={`Undo: ${text}`}
      onClick={onRemove}
    >
      <span class="elide">{text}</span>×
    </button>
  );
}
