/** The fragment of the address names the view and its item, as in `#datasources/edits`. */
import { signal } from '@preact/signals';

const VIEW_NAMES = ['query', 'datasources', 'tasks', 'load', 'requests'] as const;
export type ViewName = (typeof VIEW_NAMES)[number];

/** Druid's consoles have these, and its tutorials link to them. */
const DRUID_VIEWS = new Map<string, ViewName>([
  ['segments', 'datasources'],
  ['ingestion', 'tasks'],
  ['data-loader', 'load'],
  ['classic-batch-data-loader', 'load'],
  ['sql-data-loader', 'load'],
  ['load-data', 'load'],
]);

export const route = signal(readRoute());
addEventListener('hashchange', () => {
  route.value = readRoute();
});

export function hrefOf(view: ViewName, item?: string): string {
  return item === undefined ? `#${view}` : `#${view}/${encodeURIComponent(item)}`;
}

export function navigate(view: ViewName, item?: string): void {
  location.hash = hrefOf(view, item);
  route.value = readRoute();
}

function readRoute(): { view: ViewName; item?: string } {
  const [name, item] = location.hash.replace(/^#\/?/, '').split('/');
  const view = VIEW_NAMES.find((candidate) => candidate === name) ?? DRUID_VIEWS.get(name) ?? 'query';
  // Unlike `decodeURIComponent`, this accepts an address that was cut short.
  return { view, item: item ? (new URLSearchParams(`item=${item}`).get('item') ?? undefined) : undefined };
}
