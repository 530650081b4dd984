import { closest, distance } from 'fastest-levenshtein';

/** Druid's error categories, with the HTTP status of each. */
const STATUS_BY_CATEGORY = {
  INVALID_INPUT: 400,
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  CAPACITY_EXCEEDED: 429,
  CANCELED: 500,
  RUNTIME_FAILURE: 500,
  UNSUPPORTED: 501,
  TIMEOUT: 504,
} as const;

export type ErrorCategory = keyof typeof STATUS_BY_CATEGORY;

export function isCategory(name: string | undefined): name is ErrorCategory {
  return name !== undefined && Object.hasOwn(STATUS_BY_CATEGORY, name);
}

/** For a server's failure that names no category. */
export function categoryOfStatus(status: number): ErrorCategory {
  const categories = Object.keys(STATUS_BY_CATEGORY) as ErrorCategory[];
  return categories.findLast((category) => STATUS_BY_CATEGORY[category] === status) ?? 'RUNTIME_FAILURE';
}

/** Every failure that mini-druid reports on purpose. Any other error is a bug in mini-druid. */
export class DruidError extends Error {
  override readonly name = 'DruidError';

  constructor(
    readonly category: ErrorCategory,
    message: string,
    /** Tells apart failures of one category, such as `jsonParse` and `resourceLimit`. */
    readonly code: string = 'general',
  ) {
    super(message);
  }

  get status(): number {
    return STATUS_BY_CATEGORY[this.category];
  }
}

/** A mistake whose message starts with the name of its field. */
export class FieldError extends DruidError {
  constructor(field: string, problem: string) {
    super('INVALID_INPUT', `${field}: ${problem}`, 'invalidInput');
  }
}

/** The user's mistake. `problem` names the value and the cure. An empty `field` is filled in by `atField`. */
export function invalidInput(field: string, problem: string): DruidError {
  return field === '' ? new DruidError('INVALID_INPUT', problem, 'invalidInput') : new FieldError(field, problem);
}

/** Something that Druid does and mini-druid does not. */
export function notSupported(feature: string): DruidError {
  return new DruidError('UNSUPPORTED', `${feature} is not supported by mini-druid`, 'unsupported');
}

/** Work that would pass a stated limit. `problem` names the limit and how to raise it. */
export function limitExceeded(problem: string): DruidError {
  return new DruidError('INVALID_INPUT', problem, 'resourceLimit');
}

/** Runs `action`, and puts the name of `field` in front of any mistake that it reports. */
export function atField<T>(field: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof DruidError) || error.code !== 'invalidInput') throw error;
    throw invalidInput(field, error.message);
  }
}

/** The candidate that `name` is most likely a misspelling of. */
export function nearestName(name: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0) return undefined;
  const lowerCased = candidates.map((candidate) => candidate.toLowerCase());
  const nearest = closest(name.toLowerCase(), lowerCased);
  const isNear = distance(name.toLowerCase(), nearest) <= Math.max(1, Math.floor(name.length / 3));
  return isNear ? candidates[lowerCased.indexOf(nearest)] : undefined;
}

const MOST_NAMES_LISTED = 24;

/** The cure for an unknown name: `did you mean "edits"?`, or else `use one of edits, added`. */
export function suggest(name: string, candidates: readonly string[]): string {
  const nearest = nearestName(name, candidates);
  if (nearest !== undefined) return `did you mean "${nearest}"?`;
  if (candidates.length === 0) return 'there is none to choose from';
  const rest = candidates.length > MOST_NAMES_LISTED ? ', ...' : '';
  return `use one of ${candidates.slice(0, MOST_NAMES_LISTED).join(', ')}${rest}`;
}

export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes('call stack');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
