/** These clients are too large to install for a test, so each file sends what its client sends, and reads as it does. */
import { expect } from 'vitest';

export function sender(url, headers = {}) {
  return async (path, body = undefined) => {
    const response = await fetch(url + path, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    expect(response.ok, text).toBe(true);
    return { headers: response.headers, body: JSON.parse(text) };
  };
}
