import type { Store } from './store.js';

/** Called as some long work begins, with `done` at 0, and after each of its steps. */
export type ProgressListener = (title: string, done: number, total: number) => void;

const listeners = new WeakMap<Store, ProgressListener>();

/** The listener goes with the store, since long work such as a comparison lies deep inside many commands. */
export function watchProgress(store: Store, listener: ProgressListener): void {
  listeners.set(store, listener);
}

/** Announces work of `total` steps. Call the result after each. */
export function trackProgress(store: Store, title: string, total: number): () => void {
  const listener = listeners.get(store);
  let done = 0;
  listener?.(title, done, total);
  return () => listener?.(title, ++done, total);
}
