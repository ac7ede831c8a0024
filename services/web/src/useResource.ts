// Loads data for a component, retries after transient errors, and polls.
import { useLayoutEffect, useState } from "preact/hooks";
import { PermanentError } from "./api.ts";

export interface Resource<T> {
  /** The latest result. It is kept while a poll fails. */
  data?: T;
  error?: Error;
}

interface Options<T> {
  /** Milliseconds until the next load, or undefined for none. */
  getPollDelay?: (data: T) => number | undefined;
  /** Return the previous key's data until the new key's has loaded. */
  keepPrevious?: boolean;
}

const maxRetryDelay = 4000;

/** Calls `load` whenever `key` changes. It may `publish` partial results. */
export function useResource<T>(
  key: unknown[],
  load: (signal: AbortSignal, publish: (data: T) => void) => Promise<T>,
  { getPollDelay, keepPrevious }: Options<T> = {},
): Resource<T> {
  const keyText = JSON.stringify(key);
  const [state, setState] = useState<Resource<T> & { keyText?: string }>({});
  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let retryDelay = 250;
    const publish = (data: T) => {
      if (!signal.aborted) setState({ keyText, data });
    };
    const schedule = (delay: number | undefined) => {
      if (delay === undefined || signal.aborted) return;
      timer = setTimeout(() => {
        if (document.hidden) schedule(delay);
        else void refresh();
      }, delay);
    };
    async function refresh() {
      try {
        const data = await load(signal, publish);
        publish(data);
        retryDelay = 250;
        schedule(getPollDelay?.(data));
      } catch (cause) {
        if (signal.aborted) return;
        const error = cause instanceof Error ? cause : new Error(String(cause));
        setState((previous) =>
          previous.keyText === keyText ? { ...previous, error } : { keyText, error },
        );
        retryDelay = Math.min(2 * retryDelay, maxRetryDelay);
        if (!(error instanceof PermanentError)) schedule(retryDelay);
      }
    }
    void refresh();
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, [keyText]);
  return state.keyText === keyText || keepPrevious ? state : {};
}
