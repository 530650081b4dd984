/** What it takes to define a function: its name, its types and its code, together. */
import { commonType } from '../base/cast.js';
import { invalidInput } from '../base/errors.js';
import type { Scope } from '../base/memory.js';
import type { ColumnType, Value } from '../base/types.js';
import type { ByteDictionary, Entries } from '../segment/dictionary.js';
import type { Table } from '../segment/table.js';
import type { Range, Vector } from '../segment/vector.js';
import type { Code } from './code.js';
import type { Expr } from './expr.js';

/** What is known about a value before any row is read. For a lambda, it describes the result. */
export interface Argument {
  readonly type: ColumnType;
  /** The value, when it is the same for every row. A missing column is a constant null. */
  readonly constant?: Value;
  /** Bounds on a LONG. With them it is always a `number`; without them it may be a `bigint`. */
  readonly range?: Range;
  /** A multi-value STRING, which at run time is an array of strings or null. */
  readonly isMultiValue?: boolean;
}

export const CONDITION_RANGE: Range = { min: 0, max: 1 };
/** The result of a test: spread it into an implementation. */
export const CONDITION = { type: 'LONG', range: CONDITION_RANGE } as const;

interface Signature extends Omit<Argument, 'constant'> {
  /** The type to convert each argument to; the last entry covers the rest. `CONDITION` is Druid's truthiness. */
  readonly argTypes?: readonly (ColumnType | 'CONDITION' | undefined)[];
  /** The result is the same for all first arguments in one step of this many milliseconds from the epoch. */
  readonly timeResolution?: number;
  /** A test that is answered from a stored dictionary's bytes, under the same conditions as `overDictionary`. */
  readonly search?: EntrySearch;
  /** Answers for a whole stored dictionary at once, when the first argument is its column and the rest are constant. */
  overDictionary?(dictionary: ByteDictionary, scope: Scope): DictionaryAnswer;
  /** Answers for each value from `min` to `max` at once, when the only argument is a LONG with few possible values. */
  overRange?(range: Range, scope: Scope): Int32Array | Float64Array;
  /**
   * The result for every code at once, when the only argument is a stored column or a call that has this too. It must
   * not throw for any entry, and should keep its result as an index of the dictionary.
   */
  recode?(dictionary: ByteDictionary, scope: Scope): Vector;
}

/** It runs on a block of entries when a row first needs one of them, so the threads share the work. */
export interface EntrySearch {
  /** Other entries to search, with the same codes. */
  prepare?(dictionary: ByteDictionary, scope: Scope): Entries;
  /** Calls `found` for each code from `from` up to `to` that passes. */
  find(entries: ByteDictionary, from: number, to: number, found: (code: number) => void): void;
}

/** A test that holds for the codes from `from` up to `to`, or a number for each code. Null stays null either way. */
export type DictionaryAnswer =
  { readonly from: number; readonly to: number } | { readonly table: Uint8Array | Int32Array | Float64Array };

/** A template of numbers that cannot throw and uses each operand once. The result is null when any operand is. */
interface Inline extends Signature {
  inline(...operands: string[]): string;
  /** The template gives a JavaScript boolean. */
  readonly isTest?: boolean;
}

/** A template that decides for itself what is null and what is evaluated, such as `if`. */
interface Control extends Signature {
  emit(args: readonly Code[], temporary: (initial?: string) => string): Code;
  /** The result is the first argument, which the binder puts in its place so that a column stays a column. */
  readonly isIdentity?: boolean;
}

/** A plain function. A lambda arrives as a function. It must not change its arguments, which may be shared. */
export interface Plain extends Signature {
  run(...values: never[]): Value;
  /** Without this, a null argument gives null and `run` is not called. */
  readonly acceptsNull?: boolean;
  /** Keeps it off worker threads, for options too large to copy for each query. */
  readonly isLocal?: boolean;
}

export type Implementation = Inline | Control | Plain;

interface Named {
  readonly name: string;
  /** The least and the most arguments. */
  readonly arity: readonly [number, number];
  /** For the reference. A function without it is internal, and users cannot call it by name. */
  readonly doc?: { readonly usage: string; readonly summary: string };
  /** Refuses arguments by how they are written. It is asked when text is parsed. */
  checkSyntax?(args: readonly Expr[]): void;
}

export interface Primitive<Options = never> extends Named {
  /** Where this holds, a multi-value string arrives whole, as an ARRAY<STRING>, instead of one value at a time. */
  takesArray?(index: number): boolean;
  /** For a function whose first argument is a lambda: the types of its parameters, from the other arguments. */
  lambdaParameters?(rest: readonly Argument[]): readonly ColumnType[];
  /** Runs once for each table, and again on each worker. Throws `invalidInput` for arguments that do not fit. */
  implement(args: readonly Argument[], options: Options): Implementation;
}

/** The lookups that a query can name. */
export type Lookups = ReadonlyMap<string, ReadonlyMap<string, string | null>>;

export interface MacroContext {
  describe(expr: Expr): Argument;
  readonly table: Table;
  readonly lookups: Lookups;
}

/** A function written in terms of others. */
export interface Macro<Options = never> extends Named {
  expand(args: readonly Expr[], context: MacroContext, options: Options): Expr;
}

export type FunctionDefinition = Primitive | Macro;

export const MANY = Number.POSITIVE_INFINITY;

export function isNullConstant(argument: Argument): boolean {
  return argument.constant === null;
}

/** The type that holds every argument. A constant null fits any type, so it has no say. */
export function commonTypeOf(args: readonly Argument[]): ColumnType {
  const typed = args.filter((argument) => !isNullConstant(argument));
  if (typed.length > 0) return typed.map((argument) => argument.type).reduce(commonType);
  return args.find((argument) => argument.type !== 'STRING')?.type ?? 'STRING';
}

/** The value of an argument that has to be the same for every row. */
export function constantOf(argument: Argument, role: string): Value {
  if (argument.constant === undefined) throw invalidInput('', `the ${role} must be a literal`);
  return argument.constant;
}
