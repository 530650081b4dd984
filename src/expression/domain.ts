/**
 * The domain of an expression numbers the combinations of input that it can meet. An expression of one string column
 * has a domain the size of the dictionary. When the domain is smaller than the table, the expression is computed once
 * for each combination that turns up, and so an error surfaces only for a value that some row has.
 */
import type { Dictionary } from '../segment/dictionary.js';
import type { Range } from '../segment/vector.js';
import { type Bound, childrenOf } from './bound.js';
import type { KernelBuilder } from './kernel.js';

/** How a loop reads a column or a variable at the current row. */
export type Leaf =
  | { readonly kind: 'coded'; readonly dictionary: Dictionary; code(): string }
  | {
      readonly kind: 'numbers';
      readonly range?: Range;
      readonly isNullable: boolean;
      value(): string;
      isNull(): string;
    }
  /** A multi-value column or a lambda's parameter, which has no small domain. */
  | { readonly kind: 'open' };

export interface Domain {
  readonly size: number;
  /** The text of the current row's number in the domain. */
  index(): string;
}

/** The leaves that an expression reads, and for a number the step within which its result cannot change. */
type Steps = ReadonlyMap<Leaf, number>;

export class DomainFinder {
  private readonly known = new Map<Bound, Steps>();

  /** `leafOf` gives nothing for a node that is no leaf, and for a variable that is declared inside the expression. */
  constructor(
    private readonly kernel: KernelBuilder,
    private readonly leafOf: (bound: Bound, isTime?: boolean) => Leaf | undefined,
  ) {}

  domainOf(bound: Bound): Domain {
    return combineDomains(
      [...this.stepsOf(bound)].map(([leaf, step]) => domainOfLeaf(leaf, step, this.kernel)),
      this.kernel,
    );
  }

  /** A variable's leaf comes and goes as the generator enters and leaves its lambda. */
  forget(): void {
    this.known.clear();
  }

  stepsOf(bound: Bound): Steps {
    return this.known.getOrInsertComputed(bound, () => {
      const leaf = this.leafOf(bound);
      if (leaf) return new Map([[leaf, 1]]);
      const steps = new Map<Leaf, number>();
      childrenOf(bound).forEach((child, index) => {
        const resolution = bound.kind === 'call' && index === 0 ? bound.code.timeResolution : undefined;
        const time = resolution && this.leafOf(child, true);
        for (const [leaf, step] of time ? [[time, resolution] as const] : this.stepsOf(child)) {
          steps.set(leaf, greatestCommonDivisor(steps.get(leaf) ?? 0, step));
        }
      });
      return steps;
    });
  }
}

const UNBOUNDED: Domain = { size: Number.POSITIVE_INFINITY, index: () => '0' };

function domainOfLeaf(leaf: Leaf, step: number, kernel: KernelBuilder): Domain {
  if (leaf.kind === 'coded') return { size: leaf.dictionary.size, index: leaf.code };
  if (leaf.kind === 'open' || !leaf.range) return UNBOUNDED;
  const { min, max } = leaf.range;
  const first = Math.floor(min / step) * step;
  const index = () => {
    const distance = `(${leaf.value()} - ${kernel.number(first)})`;
    const steps = step === 1 ? `(${distance} | 0)` : `((${distance} / ${kernel.number(step)}) | 0)`;
    return leaf.isNullable ? `(${leaf.isNull()} ? 0 : ${steps} + 1)` : steps;
  };
  return { size: Math.floor((max - first) / step) + (leaf.isNullable ? 2 : 1), index };
}

/** Numbers the combinations as digits, with the first domain the most significant. */
export function combineDomains(domains: readonly Domain[], kernel: KernelBuilder): Domain {
  if (domains.length === 0) return { size: 1, index: () => '0' };
  return domains.reduce((high, low) => ({
    size: high.size * low.size,
    index: () => `((Math.imul(${high.index()}, ${kernel.number(low.size)}) + ${low.index()}) | 0)`,
  }));
}

export function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : greatestCommonDivisor(b, a % b);
}
