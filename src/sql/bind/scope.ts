/** Looks up the names of columns in one SELECT. */
import { invalidInput, suggest } from '../../base/errors.js';
import type { Typed } from '../types.js';
import { type RelationColumn, referenceTo } from './relation.js';

/** The query that encloses a subquery. */
interface Outer {
  find(path: readonly string[]): Typed | undefined;
}

export class Scope {
  /** Some name has been found in an enclosing query. */
  reachesOut = false;

  constructor(
    private readonly columns: readonly RelationColumn[],
    private readonly outer?: Outer,
  ) {}

  /** The columns that `*`, or `qualifier.*`, stands for. */
  all(qualifier: readonly string[]): RelationColumn[] {
    const found = this.visible(qualifier);
    if (found.length > 0 || qualifier.length === 0) return found;
    const tables = new Set(this.columns.flatMap((candidate) => candidate.qualifier?.slice(-1) ?? []));
    const name = qualifier.join('.');
    throw invalidInput('', `Table '${name}' not found; ${suggest(name, [...tables])}`);
  }

  has(name: string): boolean {
    return this.columns.some((candidate) => candidate.name === name);
  }

  find(path: readonly string[]): Typed | undefined {
    const name = path[path.length - 1];
    const found = this.visible(path.slice(0, -1)).filter((candidate) => candidate.name === name);
    if (found.length > 1) throw invalidInput('', `Column '${name}' is ambiguous; put its table's name in front`);
    if (found.length === 1) return referenceTo(found[0]);
    const outer = this.outer?.find(path);
    this.reachesOut ||= outer !== undefined;
    return outer;
  }

  get(path: readonly string[]): Typed {
    const found = this.find(path);
    if (found) return found;
    const name = path[path.length - 1];
    const qualifier = path.slice(0, -1);
    const names = this.all(qualifier).map((candidate) => candidate.name);
    const place = qualifier.length > 0 ? `table '${qualifier.join('.')}'` : 'any table';
    throw invalidInput('', `Column '${name}' not found in ${place}; ${suggest(name, names)}`);
  }

  private visible(qualifier: readonly string[]): RelationColumn[] {
    if (qualifier.length === 0) return this.columns.filter(({ isMerged }) => !isMerged);
    return this.columns.filter((candidate) => endsWith(candidate.qualifier ?? [], qualifier));
  }
}

function endsWith(path: readonly string[], ending: readonly string[]): boolean {
  return ending.every((part, index) => part === path[path.length - ending.length + index]);
}
