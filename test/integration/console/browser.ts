/** Opens the console in Chromium, and fails any test in which the page logs an error or asks another origin. */
import { execFileSync } from 'node:child_process';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { MiniDruid } from '../../../src/index.js';

/** Chromium itself logs this for every reply that is not a success. `refusals` has those replies. */
const REFUSAL_NOTE = /^Failed to load resource: the server responded with a status of/;

let browser: Browser;
beforeAll(async () => {
  const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
});
afterAll(() => browser?.close());

/** `tables` has the rows of each datasource. `refusals` lists the requests that the test makes the server refuse. */
export async function openConsole({ path = '/', tables = {}, refusals = [], listen = {}, ...context } = {}) {
  const druid = await MiniDruid.open();
  for (const [name, rows] of Object.entries(tables)) await druid.load(name, rows);
  const { url } = await druid.listen({ port: 0, ...listen });
  const permissions = ['clipboard-read', 'clipboard-write'];
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, permissions, ...context });

  const seen = { errors: [], foreignRequests: [], refusals: [] };
  page.on('pageerror', (error) => seen.errors.push(error.stack));
  page.on('console', (message) => {
    if (['error', 'warning'].includes(message.type()) && !REFUSAL_NOTE.test(message.text()))
      seen.errors.push(message.text());
  });
  page.on('request', (request) => new URL(request.url()).origin === url || seen.foreignRequests.push(request.url()));
  page.on('response', (reply) => reply.status() < 400 || seen.refusals.push(new URL(reply.url()).pathname));
  onTestFinished(async () => {
    await page.close();
    await druid.close();
    expect(seen).toEqual({ errors: [], foreignRequests: [], refusals });
  });
  // The first visit bundles the console, which a busy machine may not do within Playwright's own timeout.
  await page.goto(url + path, { timeout: 0 });
  return { druid, url, page, ...actionsOn(page) };
}

function actionsOn(page) {
  const editor = page.getByRole('textbox', { name: 'Query' });
  const write = async (text) => {
    await editor.press('Control+a');
    await page.keyboard.insertText(text);
  };
  return {
    editor,
    write,
    run: async (text) => {
      await write(text);
      await editor.press('Control+Enter');
    },
    click: (name, role = 'button') => page.getByRole(role, { name, exact: true }).click(),
    see: (text) => page.getByText(text).first().waitFor(),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
    /** Drops a file on the page, as a file manager does. */
    drop: async (name, text) => {
      const dataTransfer = await page.evaluateHandle(
        ([name, text]) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([text], name));
          return transfer;
        },
        [name, text],
      );
      for (const type of ['dragover', 'drop']) await page.dispatchEvent('main', type, { dataTransfer });
    },
  };
}

/** Waits for what `read` gives to match. */
export const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 50 });

/** The texts of the cells of the table rows that are drawn, without their headings. */
export function cellsIn(locator) {
  const textsOf = (rows) => rows.map((row) => [...row.querySelectorAll('td')].map((cell) => cell.textContent.trim()));
  return locator.locator('tbody tr').evaluateAll(textsOf);
}
