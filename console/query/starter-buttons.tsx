import type { DataSource } from '../api/catalog.js';
import { Button } from '../ui/button.js';
import { startersOf } from './starters.js';

export function StarterButtons({ dataSource }: { dataSource: DataSource }) {
  return (
    <div class="row wrap">
      {startersOf(dataSource).map(({ title, icon, start }) => (
        <Button key={title} icon={icon} onClick={start}>
          {title}
        </Button>
      ))}
    </div>
  );
}
