import { SearchX, Upload } from 'lucide-preact';
import { dataSourceNamed, dataSources } from '../api/catalog.js';
import { Welcome } from '../load/welcome.js';
import { navigate, route } from '../shell/route.js';
import { Button } from '../ui/button.js';
import { counted, formatBytes } from '../ui/format.js';
import { ListAndDetail, ListItem } from '../ui/list-and-detail.js';
import { Empty } from '../ui/notices.js';
import { DataSourceDetail } from './datasource-detail.js';

export function DataSourcesView() {
  const all = dataSources.value;
  if (!all) return null;
  if (all.length === 0) return <Welcome />;
  const selectedName = route.value.item ?? all[0].name;
  const selected = dataSourceNamed(selectedName);
  const items = all.map(({ name, rowCount, bytes }) => (
    <ListItem key={name} id={name} isSelected={name === selectedName}>
      <strong class="clipped">{name}</strong>
      <span class="list-line muted">
        {counted(rowCount, 'row')} · {formatBytes(bytes)}
      </span>
    </ListItem>
  ));
  const load = (
    <Button icon={Upload} onClick={() => navigate('load')}>
      Load a file
    </Button>
  );
  return (
    <ListAndDetail title="Datasources" actions={load} items={items}>
      {selected ? (
        <DataSourceDetail key={selectedName} dataSource={selected} />
      ) : (
        <Empty icon={SearchX} title={`No datasource is called ${selectedName}`} />
      )}
    </ListAndDetail>
  );
}
