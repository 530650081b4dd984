/**
 * A peer's rows as JSON can hold them, with times in milliseconds.
 * @param {string[]} names
 * @param {unknown[][]} rows
 */
export function plainRows(names, rows) {
  const plain = (/** @type {unknown} */ cell) =>
    typeof cell === 'bigint' || cell instanceof Date ? Number(cell) : cell;
  return rows.map((row) => Object.fromEntries(names.map((name, i) => [name, plain(row[i])])));
}
