import { urlOf } from '../api/http.js';

/** A command for a POSIX shell that sends a request. `body` is JSON. */
export function curlCommand(method: string, path: string, body?: string): string {
  const isImplied = method === (body === undefined ? 'GET' : 'POST');
  const start = ['curl', ...(isImplied ? [] : ['-X', quoted(method)]), quoted(urlOf(path))].join(' ');
  if (body === undefined) return start;
  // Unlike `-d`, this does not take a body that starts with `@` for the name of a file.
  return [start, "-H 'Content-Type: application/json'", `--data-raw ${quoted(body)}`].join(' \\\n  ');
}

function quoted(word: string): string {
  return /^\w+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
