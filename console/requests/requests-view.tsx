import { ArrowLeftRight, Eraser, SearchX, TriangleAlert } from 'lucide-preact';
import { useMemo, useState } from 'preact/hooks';
import { textOfJson } from '../../src/base/json.js';
import { clearJournal, type JournalEntry, readJournal } from '../api/journal.js';
import { SQL_PATH } from '../api/sql.js';
import { navigate, route } from '../shell/route.js';
import { Button } from '../ui/button.js';
import { CodeBlock } from '../ui/code-block.js';
import { curlCommand } from '../ui/curl.js';
import { formatDuration, formatMoment } from '../ui/format.js';
import { ListAndDetail, ListItem } from '../ui/list-and-detail.js';
import { Empty, ErrorNotice } from '../ui/notices.js';
import { matchesSearch, SearchBox } from '../ui/search-box.js';
import { useAction } from '../ui/use-action.js';
import { useRemote } from '../ui/use-remote.js';
import { statementOf } from './replay.js';
import { RequestDetail } from './request-detail.js';
import { StatusBadge } from './status-badge.js';

const PAUSE_MILLIS = 1000;
const CHARACTERS_SHOWN = 200;
const FILTERS: Record<string, (entry: JournalEntry) => boolean> = {
  All: () => true,
  Queries: ({ kind }) => kind === 'sql' || kind === 'native',
  Tasks: ({ kind }) => kind === 'task',
  Problems: ({ error, status, warnings }) => error !== null || status >= 400 || warnings.length > 0,
};

export function RequestsView() {
  const [clearCount, setClearCount] = useState(0);
  const clear = useAction(async () => {
    await clearJournal();
    setClearCount(clearCount + 1);
    navigate('requests');
  });
  const [search, setSearch] = useState('');
  const [filter, setFilter] = useState('All');
  const { value: entries, error } = useRemote(clearCount, readJournal, { pauseMillis: PAUSE_MILLIS });
  const found = useMemo(
    () => (entries ?? []).filter((entry) => FILTERS[filter](entry) && mentions(entry, search)),
    [entries, filter, search],
  );
  if (!entries) return <ErrorNotice>{error}</ErrorNotice>;
  if (entries.length === 0) return <NoRequests />;

  const { item } = route.value;
  const selected = item === undefined ? found.at(0) : entries.find(({ id }) => String(id) === item);
  const actions = (
    <Button icon={Eraser} title="Empties the server's journal" onClick={clear.start}>
      Clear
    </Button>
  );
  const filters = (
    <div class="filters">
      <SearchBox label="Find a request" value={search} onInput={setSearch} />
      <select
        aria-label="Kind of request"
        value={filter}
        onChange={({ currentTarget }) => setFilter(currentTarget.value)}
      >
        {Object.keys(FILTERS).map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </div>
  );
  const items = found.map((entry) => <RequestItem key={entry.id} entry={entry} isSelected={entry === selected} />);
  const nothing = <li class="hint">No request matches.</li>;
  return (
    <ListAndDetail title="Requests" actions={actions} filters={filters} items={found.length > 0 ? items : nothing}>
      <ErrorNotice>{clear.error}</ErrorNotice>
      {selected && <RequestDetail key={selected.id} entry={selected} />}
      {!selected && item !== undefined && <Empty icon={SearchX} title="That request has left the journal" />}
    </ListAndDetail>
  );
}

function mentions({ method, path, body }: JournalEntry, search: string): boolean {
  return search === '' || matchesSearch(`${method} ${path} ${textOfJson(body)}`, search);
}

function RequestItem({ entry, isSelected }: { entry: JournalEntry; isSelected: boolean }) {
  const { id, status, duration, time, warnings, kind, queryType, dataSources, method, path } = entry;
  const subject = kind === 'native' || kind === 'task' ? `${queryType ?? kind} ${dataSources.join(', ')}` : undefined;
  const summary = statementOf(entry) ?? subject ?? `${method} ${path}`;
  return (
    <ListItem id={String(id)} isSelected={isSelected}>
      <code class="excerpt">{summary.slice(0, CHARACTERS_SHOWN)}</code>
      <span class="list-line muted">
        <StatusBadge status={status} />
        {warnings.length > 0 && <TriangleAlert class="caution" aria-label="Has a portability warning" />}
        <span class="grow">{formatDuration(duration)}</span>
        {formatMoment(time)}
      </span>
    </ListItem>
  );
}

function NoRequests() {
  return (
    <Empty icon={ArrowLeftRight} title="Waiting for requests">
      <p>Point your application at this server, and each request shows here as it ends. Or try this one:</p>
      <CodeBlock text={curlCommand('POST', SQL_PATH, '{"query": "SELECT 1 + 1 AS two"}')} noun="command" />
    </Empty>
  );
}
