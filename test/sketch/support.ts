import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { DruidError } from '../../src/base/errors.js';

export const answers = JSON.parse(readFileSync(new URL('datasketches-answers.json', import.meta.url), 'utf8'));

export const digestOf = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex').slice(0, 12);
export const toBase64 = (bytes: Uint8Array) => Buffer.from(bytes).toString('base64');
export const fromBase64 = (text: string) => Buffer.from(text, 'base64');

/** A cut form is always refused, and one with a changed byte is either refused or usable. */
export async function expectDamageIsHandled(compactForm: string, use: (bytes: Uint8Array) => unknown): Promise<void> {
  const bytes = fromBase64(compactForm);
  for (let length = 0; length < bytes.length; length++) {
    expect(() => use(bytes.subarray(0, length))).toThrow(/^not a serialized/);
  }
  const property = fc.property(fc.nat(Math.min(bytes.length, 48) - 1), fc.nat(255), (at, byte) => {
    try {
      use(bytes.with(at, byte));
    } catch (error) {
      expect(error).toBeInstanceOf(DruidError);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
}
