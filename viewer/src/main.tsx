import "./shell/theme.css";
import { type ComponentType, render } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { DiffPage } from "./diff/page";
import { JobsPage } from "./jobs/page";
import { ProfilePage } from "./profile/page";
import { openOnTimedProgram } from "./program/kernels";
import { ProgramPage } from "./program/page";
import { documentAt, type PageProps } from "./shell/documents";
import { useLink } from "./shell/link";
import { Tooltip } from "./ui/tooltip";
import "./shell/small_screen.css";

const PAGES: Record<string, ComponentType<PageProps>> = {
  profile: ProfilePage,
  jobs: JobsPage,
  program: ProgramPage,
  diff: DiffPage,
};

function App() {
  const shown = documentAt(useLink());
  const [failure] = useErrorBoundary(console.error);
  if (failure) return <p class="empty">This report could not be shown: {String(failure)}</p>;
  const Page = PAGES[shown.kind];
  return (
    <>
      <Page key={shown.index} document={shown} />
      <Tooltip />
    </>
  );
}

openOnTimedProgram();
render(<App />, document.getElementById("app") as HTMLElement);
