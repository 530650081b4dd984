/** The headers that carry users' text. It is escaped to printable ASCII, and kept within what clients accept. */
import type { PortabilityWarning } from '../base/warnings.js';
import { escapeAsJson } from './json-text.js';

export const WARNINGS_HEADER = 'x-mini-druid-warnings';
/** Marks a request that the test kit passes over, such as the console's polling, which would fill the journal. */
export const BACKGROUND_HEADER = 'x-mini-druid-background';
export const ERROR_TRAILER = 'x-error-message';

const UNPRINTABLE = /[^ -~]/g;
const LONGEST_TEXT = 600;
const LONGEST_WARNINGS_HEADER = 4096;

export function headerText(text: string): string {
  return escapeAsJson(text.slice(0, LONGEST_TEXT), UNPRINTABLE);
}

export function asciiJson(value: object): string {
  return escapeAsJson(JSON.stringify(value), UNPRINTABLE);
}

/** A JSON array of as many warnings as fit. */
export function warningsHeader(warnings: readonly PortabilityWarning[]): string {
  const entries: string[] = [];
  let length = 0;
  for (const { code, message } of warnings) {
    const entry = asciiJson({ code, message: message.slice(0, LONGEST_TEXT) });
    length += entry.length + 1;
    if (length > LONGEST_WARNINGS_HEADER) break;
    entries.push(entry);
  }
  return `[${entries.join(',')}]`;
}
