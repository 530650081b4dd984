/** Puts names and text into Druid's expressions, where they stay names and text. */

export function identifier(name: string): string {
  return JSON.stringify(name);
}

export function quoted(text: string): string {
  return `'${text.replace(/['\\]/g, '\\$&')}'`;
}

export function anyIsPresent(names: readonly string[]): string {
  return names.map((name) => `notnull(${identifier(name)})`).join(' || ');
}
