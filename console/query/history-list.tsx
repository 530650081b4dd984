import { Button } from '../ui/button.js';
import { formatMoment } from '../ui/format.js';
import { forgetAll, pastQueries } from './history.js';
import { openInEditor } from './workbench.js';

const CHARACTERS_SHOWN = 300;

export function HistoryList() {
  if (pastQueries.value.length === 0) return <p class="hint">The queries that you run will be listed here.</p>;
  return (
    <ul class="list" aria-label="History">
      {pastQueries.value.map(({ text, time, outcome, hasFailed }) => (
        <li key={text}>
          <button type="button" onClick={() => openInEditor(text)}>
            <code class="excerpt">{text.slice(0, CHARACTERS_SHOWN)}</code>
            <span class="list-line muted">
              <span class={`grow clipped ${hasFailed ? 'failure' : ''}`}>{outcome}</span>
              {formatMoment(time)}
            </span>
          </button>
        </li>
      ))}
      <li class="hint">
        <Button onClick={forgetAll}>Clear the history</Button>
      </li>
    </ul>
  );
}
