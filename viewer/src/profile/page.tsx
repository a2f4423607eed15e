import type { PageProps } from "../shell/documents";
import { Header, type Warning } from "../shell/header";

export function ProfilePage({ document }: PageProps) {
  const { warnings } = document.json<{ warnings: Warning[] }>();
  return <Header facts={[]} warnings={warnings} />;
}
