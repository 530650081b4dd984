import { urlOf } from '../api/http.js';
import { CodeBlock } from '../ui/code-block.js';
import { FilePicker } from './file-picker.js';

/** The ways to load something. */
export function Welcome({ title = 'There is no data yet' }: { title?: string }) {
  const upload = `curl --data-binary @sales.csv \\\n  '${urlOf('mini-druid/v1/load?file=sales.csv')}'`;
  return (
    <div class="welcome">
      <h2>{title}</h2>
      <FilePicker />
      <div class="stack tight">
        <p class="muted">Or send a file from a terminal:</p>
        <CodeBlock text={upload} noun="command" />
      </div>
      <p class="muted">
        The query editor also takes a Druid task spec, or SQL's <code>INSERT</code> and <code>REPLACE</code>.
      </p>
    </div>
  );
}
