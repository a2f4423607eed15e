import "./controls.css";
import { useRef } from "preact/hooks";
import { useKeys } from "../shell/keys";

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

interface FieldProps<Value> {
  label: string;
  value: Value;
  onChange(value: Value): void;
}

export function Toggle({ label, value, onChange }: FieldProps<boolean>) {
  return (
    <label class="toggle">
      <input type="checkbox" checked={value} onChange={() => onChange(!value)} />
      {label}
    </label>
  );
}

/** The page's one search field: "/" goes to it and Escape empties it. */
export function SearchField({ label, value, onChange }: FieldProps<string>) {
  const field = useRef<HTMLInputElement>(null);
  useKeys({ "/": () => field.current?.select() });
  return (
    <input
      ref={field}
      type="search"
      aria-label={label}
      placeholder={`${label}  ( / )`}
      spellcheck={false}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
      onKeyDown={({ key, currentTarget }) => {
        if (key === "Escape") onChange("");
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
