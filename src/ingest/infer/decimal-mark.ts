/** Decides whether a table writes its fractions after a point or a comma. One mark holds for all its columns. */
import { show } from '../../base/schema.js';
import { endsStep, type Steps } from '../../base/steps.js';
import { firstCodeIn, unitOf } from './lookalikes.js';
import { MISSING_NUMBER, notationOf, SPECIAL_DOUBLE } from './number-spelling.js';
import type { DecimalMark, Settings } from './options.js';
import type { Sighting, Survey, SurveyedColumn } from './survey.js';

/**
 * The first value that is a number only with a point, or only with a comma, or that is one with either mark. A
 * `fraction` can only have a decimal comma.
 */
type Evidence = Partial<Record<DecimalMark | 'fraction' | 'eitherWithPoint' | 'eitherWithComma', Sighting>>;

export function* chooseDecimalMark(
  survey: Survey,
  columns: readonly SurveyedColumn[],
  settings: Settings,
): Steps<DecimalMark> {
  const { decimal, spell } = settings;
  const { layout } = survey;
  if (decimal !== undefined || layout.type !== 'table') return decimal ?? 'point';
  const stop = (at: Sighting, problem: string) =>
    survey.problemAt(at.row, `${problem}; give ${spell('decimal', 'point')} or ${spell('decimal', 'comma')}`);
  const mixed = (one: Sighting, other: Sighting) =>
    stop(one, `${show(one.value)} beside ${survey.cite(other)} leaves the decimal mark open`);

  let all: Evidence = {};
  for (const column of columns) {
    const evidence = yield* evidenceIn(column, settings.types.has(column.name));
    const { eitherWithPoint, eitherWithComma } = evidence;
    const isSettled = evidence.point ?? evidence.comma;
    if (eitherWithPoint && eitherWithComma && !isSettled) throw mixed(eitherWithComma, eitherWithPoint);
    all = { ...evidence, ...all };
  }
  if (all.point && all.comma) throw mixed(all.comma, all.point);
  // Without semicolons or a decimal comma, 10.100.200 is as likely a version or an id.
  if (all.comma && !all.fraction && !layout.delimiter.startsWith(';')) {
    throw stop(all.comma, `${show(all.comma.value)} may be a code or have thousands separators`);
  }
  if (all.point || all.comma) return all.point ? 'point' : 'comma';
  // Semicolons are the sign of a country in which 1.234 is more than a thousand.
  const open = all.eitherWithComma ?? (layout.delimiter.startsWith(';') ? all.eitherWithPoint : undefined);
  if (open) throw stop(open, `${show(open.value)} may have three decimals or a thousands separator`);
  return 'point';
}

/** A column with a word in it is text, and shows nothing, unless the user gave its type. */
function* evidenceIn(column: SurveyedColumn, isTyped: boolean): Steps<Evidence> {
  if (!isTyped && firstCodeIn(column)) return {};
  const unit = isTyped ? unitOf(column) : undefined;
  const [point, comma] = [notationOf('point', unit), notationOf('comma', unit)];
  const evidence: Evidence = {};
  for (const sighting of column.values()) {
    if (endsStep()) yield;
    const text = String(sighting.value).trim();
    const withPoint = point.syntax.test(text);
    const withComma = comma.syntax.test(text);
    if (withComma && !withPoint && text.includes(',')) evidence.fraction ??= sighting;
    if (withPoint !== withComma) evidence[withPoint ? 'point' : 'comma'] ??= sighting;
    else if (withPoint && text.includes('.')) evidence.eitherWithPoint ??= sighting;
    else if (withPoint && text.includes(',')) evidence.eitherWithComma ??= sighting;
    else if (!withPoint && !isTyped && !MISSING_NUMBER.test(text) && !SPECIAL_DOUBLE.test(text)) return {};
  }
  return evidence;
}
