// Ties the kernels of a log to the operations of a program in the same report, by the hash that ends their names.
import type { ProfileData } from "../profile/model";
import { cached } from "../profile/queries/cached";
import { documents, type ReportDocument } from "../shell/documents";
import { linkToDocument } from "../shell/link";
import { titleOf } from "./cards";
import { Program, type Step } from "./model";
import { selectingStep } from "./selection";

const HASHED = /_([0-9a-f]{64})\b/;
const HASH_SHOWN = 8;

const hashIn = (kernel: string) => HASHED.exec(kernel)?.[1];

/** For a name, or a sentence about one. */
export const withShortHash = (text: string): string =>
  text.replace(HASHED, (_, hash: string) => `_${hash.slice(0, HASH_SHOWN)}…`);

export const programOf = cached((document: ReportDocument) => new Program(document));

export interface Operation {
  title: string;
  code: string | null;
  href: string;
}

const operationsByHash = cached((all: ReportDocument[]) => {
  const byHash = new Map<string, Operation[]>();
  for (const document of all.filter(({ kind }) => kind === "program")) {
    const program = programOf(document);
    for (const step of program.timedSteps) {
      const operations = byHash.get(program.hashOf(step)) ?? [];
      byHash.set(program.hashOf(step), operations);
      const href = linkToDocument(document.index, selectingStep(step.id));
      operations.push({ title: titleOf(step), code: step.code, href });
    }
  }
  return byHash;
});

/** Equal operations share their kernels. */
export function operationsOf(kernel: string): Operation[] {
  const hash = hashIn(kernel);
  return (hash && operationsByHash(documents).get(hash)) || [];
}

const hashesIn = cached(
  (log: ReportDocument) => new Set(log.json<ProfileData>().runs.flatMap(({ names }) => names.map(hashIn))),
);

/** The href of an operation's kernels in its log, if that has a page. */
export function kernelsLink(program: Program, step: Step): string | undefined {
  const hash = program.hashOf(step);
  const log = documents.find((document) => document.kind === "profile" && hashesIn(document).has(hash));
  return log && linkToDocument(log.index, { tab: "functions", search: hash.slice(0, HASH_SHOWN) });
}

/** A report that starts with a log opens on the program that it times. */
export function openOnTimedProgram(): void {
  const [first] = documents;
  const program = documents.find(({ kind }) => kind === "program");
  if (location.href.includes("#") || !program || first.kind !== "profile") return;
  const hashes = hashesIn(first);
  if (programOf(program).timedSteps.some((step) => hashes.has(programOf(program).hashOf(step))))
    location.replace(linkToDocument(program.index));
}
