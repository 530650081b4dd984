/**
 * Turns the answer to a scan into a JSON object on each line, as it arrives, and without parsing a value:
 *
 *     [{"segmentId":"s","events":[{"a":1},{"a":2}]}]    becomes    {"a":1}\n{"a":2}\n
 */
import { failure } from './http.js';

const [QUOTE, BACKSLASH, NEW_LINE, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\\n[]{}');
const BATCH_DEPTH = 2;

export async function* eventLines(answer: AsyncIterable<Buffer>): AsyncGenerator<Buffer, void> {
  const cutter = new EventCutter();
  for await (const chunk of answer) yield cutter.linesOf(chunk);
  if (!cutter.isComplete) throw failure("The rows were cut short; see the server's log");
}

class EventCutter {
  isComplete = false;
  private depth = 0;
  private isInString = false;
  private isEscaped = false;
  private isInEvents = false;
  /** The latest string directly in a batch. Before an array, that is its key. */
  private key = '';

  linesOf(chunk: Buffer): Buffer {
    // A line break takes the place of the comma or the bracket after an event, which may be in the next chunk.
    const lines = Buffer.allocUnsafe(chunk.length + 1);
    let length = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at];
      const depthBefore = this.depth;
      this.follow(byte);
      if (!this.isInEvents) continue;
      const isInEvent = Math.max(depthBefore, this.depth) > BATCH_DEPTH + 1;
      if (isInEvent) lines[length++] = byte;
      if (isInEvent && this.depth === BATCH_DEPTH + 1) lines[length++] = NEW_LINE;
    }
    return lines.subarray(0, length);
  }

  private follow(byte: number): void {
    if (this.isInString) {
      this.isInString = this.isEscaped || byte !== QUOTE;
      this.isEscaped = !this.isEscaped && byte === BACKSLASH;
      if (this.isInString && this.depth === BATCH_DEPTH) this.key += String.fromCharCode(byte);
    } else if (byte === QUOTE) {
      this.isInString = true;
      this.key = '';
    } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      if (this.depth++ === BATCH_DEPTH) this.isInEvents = this.key === 'events';
    } else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) {
      this.isComplete = --this.depth === 0;
    }
  }
}
