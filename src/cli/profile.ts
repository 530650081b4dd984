/** `--profile`: prints where a query's time went, in place of its result. */
import { stringifyJson, textOfJson } from '../base/json.js';
import { Database } from '../database/database.js';
import { formatCount } from '../database/describe-load.js';
import { profileBody } from '../database/query-profile.js';
import type { ProfiledNode, QueryProfile } from '../database/query-profile-types.js';
import { indentJson } from '../server/json-text.js';
import type { Target } from './connect.js';
import { print, say } from './terminal.js';

const LONGEST_DETAILS = 200;

/** `body` is a native query, or the body of a SQL request. */
export function profileOn(target: Target, body: unknown): Promise<QueryProfile> {
  return target instanceof Database
    ? profileBody(target, body, { warnings: target.collectWarnings(), isLocal: true })
    : target.json('/mini-druid/v1/profile', body);
}

export async function printProfile(target: Target, body: unknown, asJson = false): Promise<void> {
  const profile = await profileOn(target, body);
  if (asJson) return void (await print([`${indentJson(stringifyJson(profile))}\n`]));
  const { millis, rowsScanned, segmentsScanned, segmentsSkipped, plans } = profile;
  say(line('ms', 'rows', 'node'));
  for (const plan of plans) sayNode(plan, '');
  const segments = `segments: ${formatCount(segmentsScanned)} scanned, ${formatCount(segmentsSkipped)} skipped`;
  say(line(millis.toFixed(2), formatCount(rowsScanned), `in all; ${segments}`));
}

const line = (millis: string, rows: string, text: string) => `${millis.padStart(9)} ${rows.padStart(13)}  ${text}`;

function sayNode({ node, millis, rows, details, inputs }: ProfiledNode, indent: string): void {
  const fields = Object.entries(details).map(([name, value]) => [
    name,
    [value ?? []].flat().map(textOfJson).join(', '),
  ]);
  const text = fields.flatMap(([name, value]) => (value ? `${name}: ${value}` : [])).join('; ');
  // The engine's own columns start with a character that no user's name does.
  const shown = (text.length > LONGEST_DETAILS ? `${text.slice(0, LONGEST_DETAILS)}...` : text).replaceAll('\0', '#');
  say(line(millis.toFixed(2), formatCount(rows), `${indent}${node}  ${shown}`.trimEnd()));
  for (const input of inputs) sayNode(input, `${indent}  `);
}
