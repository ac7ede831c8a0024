// Small components that every page uses. Users' text only ever becomes text nodes.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { PermanentError } from "../api.ts";
import { formatInteger, getCommitUrl, getRunNumber } from "../format.ts";
import { createHref, getParameter, navigate, updateHref } from "../router.ts";
import type { SummaryLine, Tone, Verdict } from "../types.ts";
import type { Resource } from "../useResource.ts";
import { getToneClass, verdicts } from "../verdicts.ts";

interface LinkProps {
  href: string;
  class?: string;
  isCurrent?: boolean;
  children: ComponentChildren;
}

/** A link within the application, followed without a page load. */
export function Link({ href, isCurrent, ...attributes }: LinkProps) {
  const followLink = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(href);
    scrollTo(0, 0);
  };
  return (
    <a
      href={href}
      aria-current={isCurrent ? "page" : undefined}
      onClick={followLink}
      {...attributes}
    />
  );
}

export const RunLink = ({ name }: { name: string }) => (
  <Link href={createHref({}, name)}>Run {getRunNumber(name)}</Link>
);

export function CommitLink({ repository, commit }: { repository: string; commit: string }) {
  const url = getCommitUrl(repository, commit);
  const id = <code>{commit.slice(0, 10)}</code>;
  return url ? <a href={url}>{id}</a> : id;
}

export function PageTitle({ children }: { children: string }) {
  useLayoutEffect(() => {
    document.title = `${children} - regbench`;
  }, [children]);
  return <h1>{children}</h1>;
}

export const Card = ({
  title,
  lead,
  children,
}: {
  title: string;
  lead?: string;
  children: ComponentChildren;
}) => (
  <section class="card">
    <h2>{title}</h2>
    {lead && <p class="lead">{lead}</p>}
    {children}
  </section>
);

export const Badge = ({ tone, children }: { tone: Tone; children: string }) =>
  children ? <span class={`badge ${getToneClass(tone)}`}>{children}</span> : null;

export const VerdictBadge = ({ verdict }: { verdict: Verdict }) => (
  <Badge tone={verdicts[verdict].tone}>{verdicts[verdict].label}</Badge>
);

export const Lines = ({ lines }: { lines: SummaryLine[] }) => (
  <>
    {lines.map(({ text, tone }) => (
      <p key={text} class={getToneClass(tone)}>
        {text}
      </p>
    ))}
  </>
);

export const Disclosure = ({ label, children }: { label: string; children: ComponentChildren }) => (
  <details>
    <summary>{label}</summary>
    {children}
  </details>
);

/** Says why `resource` has no data, or why its data is stale. */
export function LoadStatus({ resource: { data, error } }: { resource: Resource<unknown> }) {
  if (!error)
    return data === undefined ? (
      <p role="status" class="loading">
        Loading…
      </p>
    ) : null;
  const isPermanent = error instanceof PermanentError;
  return (
    <p role="alert" class={`notice ${isPermanent ? "tone-bad" : "tone-warning"}`}>
      {isPermanent ? error.message : "The coordinator or its database does not answer. Retrying…"}
    </p>
  );
}

/** The first `initialCount` of `items`, and a button that adds `step` more. */
export function useVisibleItems<T>(
  items: T[],
  initialCount: number,
  step = 200,
): [T[], ComponentChildren] {
  const [count, setCount] = useState(initialCount);
  const showMore = () => {
    setCount(count + step);
  };
  return [
    items.slice(0, count),
    items.length > count && (
      <button type="button" class="more" onClick={showMore}>
        Show more ({formatInteger(items.length - count)} left)
      </button>
    ),
  ];
}

/** Links between the pages of a list, whose token is the parameter `page`. */
export const Pager = ({ nextPageToken }: { nextPageToken: string }) => (
  <p class="links">
    {getParameter("page") && <Link href={updateHref({ page: "" })}>First page</Link>}
    {nextPageToken && <Link href={updateHref({ page: nextPageToken })}>Next page</Link>}
  </p>
);
