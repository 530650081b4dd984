/** Warns of what reading has found out about the input. */
import { nearestName } from '../../base/errors.js';
import { TIME_COLUMN } from '../../base/types.js';
import type { Warn } from '../../base/warnings.js';
import type { FieldSelection } from '../fields.js';
import type { IngestSpec } from '../spec/spec.js';
import type { CollectedRows, Finding } from './row-collector.js';

const FINDINGS: Record<Finding, string> = {
  'byte-order-mark': 'starts with a byte order mark; save it without one',
  'json-array-file': 'is a JSON array; write one object on each line',
  'indented-json': 'has objects that span lines; write one object on each line',
  'quoted-line-break': 'has a line break inside quotes; remove it, or use JSON',
};

export class Findings {
  private readonly usedFields = new Set<string>();
  private readonly unusedFields = new Set<string>();

  constructor(
    private readonly spec: IngestSpec,
    private readonly warn: Warn,
  ) {}

  /** `rows` are the last of a lane. */
  note(file: string, rows: CollectedRows): void {
    for (const finding of rows.findings) this.warn(finding, `The input (${file}) ${FINDINGS[finding]}.`);
    // Without a limit on bad rows, Druid skips blank lines too.
    if (rows.blankLines > 0 && Number.isFinite(this.spec.maxBadRows)) {
      this.warn('blank-line', `The input (${file}) has blank lines; remove them.`);
    }
    for (const name of rows.fields.keys()) this.usedFields.add(name);
    for (const name of rows.unusedFields) this.unusedFields.add(name);
  }

  /** A column that the input lacks is null in every row, which is a mistake if an unused field has nearly its name. */
  warnOfNearMisses({ named }: FieldSelection): void {
    const made = [TIME_COLUMN, ...this.spec.transforms.map(({ name }) => name)];
    for (const name of named.keys()) {
      if (made.includes(name) || this.usedFields.has(name)) continue;
      const meant = nearestName(name, [...this.unusedFields]);
      if (meant !== undefined) this.warn('absent-field', `The input has no field "${name}"; did you mean "${meant}"?`);
    }
  }
}
