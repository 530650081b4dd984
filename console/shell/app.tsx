import { ArrowLeftRight, Database, ListChecks, Moon, SquareTerminal, Sun, Upload } from 'lucide-preact';
import { useEffect } from 'preact/hooks';
import { catalogError } from '../api/catalog.js';
import { isReachable } from '../api/http.js';
import { DataSourcesView } from '../datasources/datasources-view.js';
import { DropAnywhere } from '../load/drop-anywhere.js';
import { LoadView } from '../load/load-view.js';
import { QueryView } from '../query/query-view.js';
import { RequestsView } from '../requests/requests-view.js';
import { TasksView } from '../tasks/tasks-view.js';
import { Button } from '../ui/button.js';
import { ErrorNotice } from '../ui/notices.js';
import { hrefOf, route, type ViewName } from './route.js';
import { isDark, toggleTheme } from './theme.js';

const VIEWS = {
  query: { title: 'Query', Icon: SquareTerminal, View: QueryView },
  datasources: { title: 'Datasources', Icon: Database, View: DataSourcesView },
  tasks: { title: 'Tasks', Icon: ListChecks, View: TasksView },
  load: { title: 'Load data', Icon: Upload, View: LoadView },
  requests: { title: 'Requests', Icon: ArrowLeftRight, View: RequestsView },
} satisfies Record<ViewName, object>;

export function App() {
  const { title, View } = VIEWS[route.value.view];
  useEffect(() => {
    document.title = `${title} · mini-druid`;
  }, [title]);
  return (
    <>
      <Header />
      <ErrorNotice>{isReachable.value ? catalogError.value : 'The server does not answer. Trying again…'}</ErrorNotice>
      <main>
        <View />
      </main>
      <DropAnywhere />
    </>
  );
}

function Header() {
  return (
    <header class="app-header">
      <span class="brand">
        <img src="console/icon.svg" alt="" />
        <span>mini-druid</span>
      </span>
      <nav aria-label="Views">
        {Object.entries(VIEWS).map(([name, { title, Icon }]) => (
          <a key={name} href={hrefOf(name as ViewName)} aria-current={name === route.value.view && 'page'}>
            <Icon />
            {title}
          </a>
        ))}
      </nav>
      <span class={`server ${isReachable.value ? 'up' : 'down'}`}>{location.host}</span>
      <Button
        icon={isDark.value ? Sun : Moon}
        tone="quiet"
        title={isDark.value ? 'Use the light theme' : 'Use the dark theme'}
        onClick={toggleTheme}
      />
    </header>
  );
}
