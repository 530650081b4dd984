/** A parsed regular expression. Flags are gone: `(?i)a` is the set of `a` and `A`, and `.` is a set too. */

export type RegexNode =
  | CharacterSet
  | { readonly kind: 'sequence' | 'choice'; readonly items: readonly RegexNode[] }
  | { readonly kind: 'capture'; readonly group: number; readonly body: RegexNode }
  | { readonly kind: 'lookaround'; readonly operator: string; readonly body: RegexNode }
  /** Once it has matched, it gives nothing back. */
  | { readonly kind: 'atomic'; readonly body: RegexNode }
  | {
      readonly kind: 'repeat';
      readonly body: RegexNode;
      readonly least: number;
      readonly most: number;
      readonly isLazy: boolean;
    }
  | { readonly kind: 'anchor'; readonly at: Anchor }
  | { readonly kind: 'backreference'; readonly group: number };

/** `lastLineEnd` is Java's `$`: the end of the text, or just before a line break that ends it. */
export type Anchor = 'start' | 'end' | 'lastLineEnd' | 'lineStart' | 'lineEnd' | 'wordEdge' | 'notWordEdge';

export interface CharacterSet {
  readonly kind: 'set';
  readonly members: readonly SetMember[];
  readonly isNegated?: boolean;
  /** The character that the pattern has here, when it has just one. */
  readonly literal?: string;
}

export type SetMember =
  | CharacterSet
  | CodeRange
  /** `name` is as JavaScript writes it. */
  | { readonly kind: 'property'; readonly name: string; readonly isNegated: boolean }
  | { readonly kind: 'intersection'; readonly sets: readonly CharacterSet[] };

/** Holds both ends. */
export interface CodeRange {
  readonly kind: 'range';
  readonly first: number;
  readonly last: number;
}

export interface ParsedRegex {
  readonly root: RegexNode;
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
  /** Whether any part of it ignores case. */
  readonly ignoresCase: boolean;
}
