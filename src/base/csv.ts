/** One field of a CSV line. It is quoted if it has to be, or on request. */
export function csvField(text: string, isQuoted = false): string {
  return isQuoted || /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
