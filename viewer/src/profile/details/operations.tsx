import { operationsOf } from "../../program/kernels";

/** The operations of this report's array programs that a kernel runs for. */
export function Operations({ kernel }: { kernel: string }) {
  const operations = operationsOf(kernel);
  if (operations.length === 0) return null;
  return (
    <section>
      <h3>Runs for</h3>
      <ul aria-label="Runs for">
        {operations.map(({ title, code, href }) => (
          <li key={href}>
            <a href={href}>{title}</a>
            {code && <pre>{code}</pre>}
          </li>
        ))}
      </ul>
    </section>
  );
}
