// The frame of every page, and the choice of page.
import { useLayoutEffect, useRef } from "preact/hooks";
import { Link, PageTitle } from "./components/basics.tsx";
import { HistoryPage } from "./history/HistoryPage.tsx";
import { pageData } from "./pageData.ts";
import { ReportView } from "./report/ReportView.tsx";
import { createHref, getPagePath, useLocationHref } from "./router.ts";
import { RunPage } from "./runs/RunPage.tsx";
import { RunsPage } from "./runs/RunsPage.tsx";
import { WorkersPage } from "./runs/WorkersPage.tsx";
import { toggleTheme } from "./theme.ts";

const pages = { "": "Runs", history: "History", workers: "Workers" };

function Page() {
  const { file } = pageData;
  if (file)
    return (
      <>
        <PageTitle>{file.summary.title}</PageTitle>
        <ReportView {...file} />
      </>
    );
  const path = getPagePath();
  if (path.startsWith("runs/")) return <RunPage key={path} name={path as `runs/${number}`} />;
  if (path === "history") return <HistoryPage />;
  return path === "workers" ? <WorkersPage /> : <RunsPage />;
}

export function App() {
  const href = useLocationHref();
  const initialHref = useRef(href);
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    // The link that had the focus has been removed.
    if (href !== initialHref.current && document.activeElement === document.body)
      main.current?.focus({ preventScroll: true });
  }, [href]);

  return (
    <>
      <header>
        <span class="brand">regbench</span>
        {pageData.site && (
          <nav aria-label="Site">
            {Object.entries(pages).map(([path, title]) => (
              <Link key={path} href={createHref({}, path)} isCurrent={path === getPagePath()}>
                {title}
              </Link>
            ))}
            {pageData.site.isAnonymous && <a href={createHref({}, "login")}>Sign in</a>}
          </nav>
        )}
        <button type="button" onClick={toggleTheme}>
          Theme
        </button>
      </header>
      <main ref={main} tabIndex={-1}>
        <Page />
      </main>
    </>
  );
}
