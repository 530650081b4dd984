/** The syntax tree of Druid SQL. It records what was written, and where. Names are not resolved here. */

/** The offset of a node's first character in the statement's text. */
export interface Placed {
  readonly at: number;
}

export interface Statement {
  /** The `SET key = value;` statements that come first. */
  readonly settings: readonly { readonly key: string; readonly value: Literal }[];
  readonly isExplain: boolean;
  readonly query: Query;
  readonly ingestion?: Ingestion;
  readonly parameterCount: number;
}

/** What INSERT and REPLACE say besides their query. */
export interface Ingestion {
  readonly target: Placed & { readonly path: readonly string[] };
  /** An INSERT has none. */
  readonly overwrite?: 'ALL' | Node;
  /** A keyword such as DAY becomes a string. */
  readonly partitionedBy: Node;
  readonly clusteredBy: readonly Node[];
}

export interface Query extends Placed {
  readonly with: readonly CommonTable[];
  readonly body: QueryBody;
  readonly orderBy: readonly OrderItem[];
  readonly limit?: Node;
  readonly offset?: Node;
}

export interface CommonTable extends Placed {
  readonly name: string;
  readonly columnNames?: readonly string[];
  readonly query: Query;
}

export type QueryBody = Placed &
  (
    | Select
    | { readonly kind: 'values'; readonly rows: readonly (readonly Node[])[] }
    | { readonly kind: 'parenthesized'; readonly query: Query }
    | {
        readonly kind: 'setOperation';
        readonly operator: 'UNION' | 'INTERSECT' | 'EXCEPT';
        readonly isAll: boolean;
        readonly left: QueryBody;
        readonly right: QueryBody;
      }
  );

export interface Select extends Placed {
  readonly kind: 'select';
  readonly isDistinct: boolean;
  readonly items: readonly SelectItem[];
  readonly from?: From;
  readonly where?: Node;
  readonly groupBy?: readonly GroupItem[];
  readonly having?: Node;
  readonly windows: readonly { readonly name: string; readonly window: Window }[];
  readonly qualify?: Node;
}

export type SelectItem = Placed &
  (
    | { readonly kind: 'star'; readonly qualifier: readonly string[] }
    | { readonly kind: 'value'; readonly value: Node; readonly alias?: string }
  );

export type GroupItem =
  /** One expression, a parenthesized list, or `()`. */
  | { readonly kind: 'keys'; readonly keys: readonly Node[] }
  | { readonly kind: 'ROLLUP' | 'CUBE' | 'GROUPING SETS'; readonly items: readonly GroupItem[] };

export interface OrderItem {
  readonly value: Node;
  readonly descending: boolean;
  readonly nulls?: 'FIRST' | 'LAST';
}

export type From = Placed &
  (
    | { readonly kind: 'table'; readonly path: readonly string[] }
    | { readonly kind: 'subquery'; readonly query: Query; readonly isLateral: boolean }
    | { readonly kind: 'unnest'; readonly values: readonly Node[]; readonly withOrdinality: boolean }
    /** `TABLE(name(...))`, or `name(...)`, with the columns of an `EXTEND` clause. */
    | {
        readonly kind: 'function';
        readonly name: string;
        readonly args: readonly { readonly name?: string; readonly value: Node }[];
        readonly columns?: readonly { readonly name: string; readonly type: TypeName }[];
      }
    | {
        readonly kind: 'aliased';
        readonly source: From;
        readonly alias: string;
        readonly columnNames?: readonly string[];
      }
    /** A comma is a `CROSS` join. */
    | {
        readonly kind: 'join';
        readonly type: 'INNER' | 'LEFT' | 'RIGHT' | 'FULL' | 'CROSS';
        readonly left: From;
        readonly right: From;
        readonly on?: Node;
        readonly using?: readonly string[];
        readonly isNatural: boolean;
      }
    | Pivot
    | Unpivot
  );

/** `source PIVOT (measures FOR axes IN (choices))`. */
export interface Pivot extends Placed {
  readonly kind: 'pivot';
  readonly source: From;
  readonly measures: readonly { readonly call: Call; readonly alias?: string }[];
  readonly axes: readonly Node[];
  /** Each has a value for each axis. */
  readonly choices: readonly { readonly values: readonly Node[]; readonly name: string }[];
}

/** `source UNPIVOT (measures FOR axes IN (choices))`. */
export interface Unpivot extends Placed {
  readonly kind: 'unpivot';
  readonly source: From;
  readonly measures: readonly string[];
  readonly axes: readonly string[];
  /** Each has a column for each measure, and a label for each axis. */
  readonly choices: readonly { readonly columns: readonly Node[]; readonly labels: readonly Node[] }[];
  readonly keepsNulls: boolean;
}

export type Literal = Placed &
  (
    | { readonly kind: 'null' }
    | { readonly kind: 'boolean'; readonly value: boolean }
    /** As written, with a leading minus folded in: `-12`, `1.50`, `1e3`. */
    | { readonly kind: 'number'; readonly text: string }
    | { readonly kind: 'string'; readonly value: string }
    | { readonly kind: 'datetime'; readonly type: 'TIMESTAMP' | 'DATE'; readonly text: string }
    /** Years, quarters and months are counted in months, and the smaller units in milliseconds. */
    | {
        readonly kind: 'interval';
        readonly unit: 'months' | 'millis';
        readonly amount: number;
        /** As written, in the singular: `WEEK`, or `DAY` for `DAY TO HOUR`. */
        readonly leadingField?: string;
      }
  );

export interface TypeName extends Placed {
  /** In upper case, in one spelling: INTEGER for INT, DOUBLE for DOUBLE PRECISION. */
  readonly name: string;
  /** `CHAR(3)` has 3. */
  readonly length?: number;
  /** `VARCHAR ARRAY` has 1. */
  readonly arrayDepth: number;
  /** The signature in `TYPE('COMPLEX<json>')`, whose name is TYPE. */
  readonly nativeType?: string;
}

export type Node =
  | Literal
  | (Placed &
      (
        | { readonly kind: 'name'; readonly path: readonly string[] }
        /** A `?`, counted from 0. */
        | { readonly kind: 'parameter'; readonly index: number }
        | Call
        | { readonly kind: 'cast'; readonly value: Node; readonly type: TypeName }
        /** `CASE x WHEN a ...` is written out as `CASE WHEN x = a ...`. */
        | {
            readonly kind: 'case';
            readonly branches: readonly { readonly when: Node; readonly result: Node }[];
            readonly otherwise?: Node;
          }
        /** `(a, b)` and `ROW(a, b)`. */
        | { readonly kind: 'row'; readonly values: readonly Node[] }
        /** `NOT IN` is the operator NOT over this. */
        | { readonly kind: 'inList'; readonly value: Node; readonly list: readonly Node[] }
        /** With an `operator`, this is `value operator ANY (query)`. ALL is NOT over the opposite operator. */
        | { readonly kind: 'inQuery'; readonly value: Node; readonly query: Query; readonly operator?: string }
        | { readonly kind: 'exists'; readonly query: Query }
        | { readonly kind: 'scalarQuery'; readonly query: Query }
      ));

/**
 * A function or an operator. Operators go by their SQL spelling: `+`, `NEGATE`, `||`, `=`, `<>`, `NOT`, `IS NULL`,
 * `IS TRUE`, `IS FALSE`, `IS UNKNOWN`, `IS DISTINCT FROM`, `BETWEEN`, `LIKE`, `SIMILAR TO`, `ARRAY`, `ITEM` for `a[i]`. A
 * negated form such as `IS NOT NULL` or `NOT LIKE` is NOT over the plain one. A chain of `AND` or of `OR` is one call.
 *
 * Special syntax becomes plain arguments, with a keyword as a string literal in upper case:
 *
 *   EXTRACT(unit FROM x)            EXTRACT('UNIT', x)
 *   FLOOR(x TO unit), CEIL          FLOOR(x, 'UNIT')
 *   TIMESTAMPADD(unit, n, x), DIFF  TIMESTAMPADD('UNIT', n, x)
 *   TRIM(LEADING a FROM x)          TRIM('LEADING', a, x), where the defaults are 'BOTH' and ' '
 *   SUBSTRING(x FROM a FOR b)       SUBSTRING(x, a, b)
 *   POSITION(a IN x FROM n)         POSITION(a, x, n)
 *   JSON_OBJECT(KEY k VALUE v)      JSON_OBJECT(k, v)
 *   CURRENT_TIMESTAMP, PI           a call without arguments
 */
export interface Call extends Placed {
  readonly kind: 'call';
  /** In upper case. */
  readonly name: string;
  /** `COUNT(*)` has none. */
  readonly args: readonly Node[];
  readonly isStar?: boolean;
  readonly isDistinct?: boolean;
  /** `JSON_VALUE(x, path RETURNING type)`. */
  readonly returning?: TypeName;
  readonly filter?: Node;
  /** `ORDER BY` among the arguments, or `WITHIN GROUP`. */
  readonly orderBy?: readonly OrderItem[];
  /** `IGNORE NULLS` or `RESPECT NULLS`. */
  readonly nullTreatment?: 'IGNORE' | 'RESPECT';
  readonly over?: Window;
}

export interface Window extends Placed {
  /** The named window that this one is, or builds on. */
  readonly base?: string;
  readonly partitionBy: readonly Node[];
  readonly orderBy: readonly OrderItem[];
  readonly frame?: { readonly unit: 'ROWS' | 'RANGE'; readonly start: FrameBound; readonly end: FrameBound };
}

export type FrameBound =
  | { readonly kind: 'CURRENT ROW' | 'UNBOUNDED PRECEDING' | 'UNBOUNDED FOLLOWING' }
  | { readonly kind: 'PRECEDING' | 'FOLLOWING'; readonly offset: Node };
