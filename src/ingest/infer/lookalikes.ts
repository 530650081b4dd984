/** Values that one could not tell from numbers without the rest of their column. */
import { isNumberInText, MISSING_NUMBER } from './number-spelling.js';
import type { Sighting, SurveyedColumn } from './survey.js';

const UNIT = /[$€£¥₹₩₽₺%]/;
const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1?\d?\d)`;

/** A column holds such codes if all its values have the `company` of one, and some have its `shape`. */
const CODES = [
  // 192.168.100.200
  { shape: new RegExp(String.raw`^${OCTET}(\.${OCTET}){3}$`), company: /^\d+(\.\d+){3}$/ },
  // +4930123. Signed amounts would have a negative one among them, or a fraction.
  { shape: /^\+/, company: /^\+?\d[\d ]*$/ },
  // 612 345 678. Amounts would have a small one among them too.
  { shape: /\d \d/, company: /^\d[\d ]{3,}$/ },
  // Footnotes and grades: (1) and 2-.
  { shape: /^\(|-$/, company: /^\(\d\d?\)$|^\d\d?-$/ },
];

/** The first code of a column that holds codes. */
export function firstCodeIn(column: SurveyedColumn): Sighting | undefined {
  return CODES.map(({ shape, company }) => {
    let first: Sighting | undefined;
    for (const sighting of column.values()) {
      const text = String(sighting.value).trim();
      if (!company.test(text) && !MISSING_NUMBER.test(text)) return undefined;
      if (shape.test(text) && company.test(text)) first ??= sighting;
    }
    return first;
  }).find(Boolean);
}

export function isNumberWithUnit(text: string): boolean {
  return UNIT.test(text) && isNumberInText(text.replace(UNIT, '').trim());
}

/** The first sign of a currency, or of per cent, in a column. Values with another one are then no numbers. */
export function unitOf(column: SurveyedColumn): string | undefined {
  for (const { value } of column.values()) {
    const unit = UNIT.exec(String(value));
    if (unit) return unit[0];
  }
  return undefined;
}
