/** One statement in the making: its random choices, and typed expressions over the columns in scope. */
import { Random } from '../random.js';
import type { Table } from '../table.js';
import { type Fragment, type Parameter, type Part, sql } from './fragment.js';
import { type Grammar, WORDS } from './grammar.js';

/** The expressions that need no operands, by type: columns, or the keys and aggregates of a group. */
export type Scope = Record<string, Part[]>;

export const SCALAR_TYPES = ['text', 'text', 'long', 'long', 'double', 'time'];

const CONSTANTS: Grammar = {
  text: ['$textLiteral'],
  long: ['$longLiteral'],
  double: ['$doubleLiteral'],
  time: ['$timeLiteral'],
  addend: ['CAST(MOD($long, 1000) AS DOUBLE)'],
  condition: ['($text $comparator $textLiteral)', '($long $comparator $longLiteral)', '($double > $doubleLiteral)'],
  texts: [`ARRAY['a', $textLiteral]`],
  longs: ['ARRAY[1, {2|10}]'],
  multi: [`STRING_TO_MV($text, ' ')`],
  json: [`JSON_OBJECT(KEY 'x' VALUE $long)`],
};

const PARAMETERS: Record<string, Parameter[]> = {
  text: ['a', 'red', '', "it's"].map((value) => ({ type: 'VARCHAR', value })),
  long: ['INTEGER', 'BIGINT'].flatMap((type) => [0, 2, -3].map((value) => ({ type, value }))),
  double: ['DOUBLE', 'FLOAT'].flatMap((type) => [0.25, 2.5].map((value) => ({ type, value }))),
  time: ['2000-02-29 00:00:00', 1_425_808_800_000].map((value) => ({ type: 'TIMESTAMP', value })),
};
const SQL_TYPES = { text: 'VARCHAR', long: 'BIGINT', double: 'DOUBLE', time: 'TIMESTAMP' };

export function mergeLists<T>(...records: Record<string, T[]>[]): Record<string, T[]> {
  const keys = new Set(records.flatMap(Object.keys));
  return Object.fromEntries([...keys].map((key) => [key, records.flatMap((record) => record[key] ?? [])]));
}

/** A column of the type or, failing that, a value that is made from another column. */
function standInFor(type: string, scope: Scope): Part | undefined {
  if (scope[type]?.length) return scope[type][0];
  const [other] = scope.text ?? scope.long ?? [];
  if (!other) return undefined;
  return type === 'condition' ? sql`(${other} IS NOT NULL)` : numberAs(type, sql`LENGTH(CAST(${other} AS VARCHAR))`);
}

export function numberAs(type: string, number: Part): Part | undefined {
  if (type === 'time') return sql`MILLIS_TO_TIMESTAMP(${number})`;
  return SQL_TYPES[type] && sql`CAST(${number} AS ${SQL_TYPES[type]})`;
}

export class Writer extends Random {
  private names = 0;

  constructor(
    seed: string,
    readonly table: Table,
    private readonly grammar: Grammar,
    readonly groups: string[],
  ) {
    super(seed);
  }

  newName(prefix: string): string {
    return `${prefix}${this.names++}`;
  }

  /** `depth` is how many more levels of operators it may have. */
  expression(type: string, scope: Scope, depth = this.pick([0, 1, 1, 1, 2, 2])): Fragment {
    const productions = this.grammar[type];
    const traits = { symbol: type, standIn: standInFor(type, scope) };
    if (depth > 0 && productions) return { ...this.expand(this.pick(productions), scope, depth - 1), ...traits };
    if (scope[type]?.length && (!CONSTANTS[type] || this.chance(0.88))) {
      return { parts: [this.pick(scope[type])], symbol: type };
    }
    return { ...this.expand(this.pick(CONSTANTS[type]), scope, 0), ...traits };
  }

  /** Something for a select list, which can also be a condition, an array or a multi-value string. */
  shown(scope: Scope): Fragment {
    if (this.grammar.shown && this.chance(0.15)) {
      return { ...this.expand(this.pick(this.grammar.shown), scope, 1), standIn: standInFor('text', scope) };
    }
    return this.expression(this.pick([...SCALAR_TYPES, 'condition']), scope);
  }

  expand(production: string, scope: Scope, depth: number): Fragment {
    const chosen = production.replace(/\{([^}]*)\}/g, (_, choices) => this.pick(choices.split('|')));
    const parts = chosen.split(/\$([a-z]\w+)/).map((piece, at) => {
      if (at % 2 === 0) return piece;
      return WORDS[piece] ? this.word(piece) : this.expression(piece, scope, this.chance(0.7) ? depth : 0);
    });
    return { parts };
  }

  private word(list: string): Part {
    const type = list.replace('Literal', '');
    if (!PARAMETERS[type] || !this.groups.includes('parameters') || this.chance(0.95)) return this.pick(WORDS[list]);
    return { parts: [`CAST(? AS ${SQL_TYPES[type]})`], parameter: this.pick(PARAMETERS[type]) };
  }
}
