import { ArrowLeft } from 'lucide-preact';
import type { ComponentChildren, TargetedKeyboardEvent } from 'preact';
import { hrefOf, route } from '../shell/route.js';

interface ListAndDetailProps {
  readonly title: string;
  /** Beside the title, and below it. */
  readonly actions?: ComponentChildren;
  readonly filters?: ComponentChildren;
  /** A `ListItem` each. */
  readonly items: ComponentChildren;
  /** The detail of the chosen item. */
  readonly children: ComponentChildren;
}

/** In a narrow window only one of the two shows: the detail if the address names an item, and otherwise the list. */
export function ListAndDetail({ title, actions, filters, items, children }: ListAndDetailProps) {
  const { view, item } = route.value;
  return (
    <div class={`list-and-detail ${item === undefined ? 'shows-list' : 'shows-detail'}`}>
      <section class="list-pane" aria-label={title}>
        <div class="toolbar">
          <h1 class="grow">{title}</h1>
          {actions}
        </div>
        {filters}
        <ul class="list">{items}</ul>
      </section>
      <section class="detail-pane" aria-label="Details">
        <a class="back" href={hrefOf(view)}>
          <ArrowLeft /> {title}
        </a>
        {children}
      </section>
    </div>
  );
}

interface ListItemProps {
  readonly id: string;
  readonly isSelected: boolean;
  readonly children: ComponentChildren;
}

/** The arrow keys move the focus along the list. */
export function ListItem({ id, isSelected, children }: ListItemProps) {
  return (
    <li>
      <a href={hrefOf(route.value.view, id)} aria-current={isSelected} onKeyDown={moveInList}>
        {children}
      </a>
    </li>
  );
}

function moveInList(event: TargetedKeyboardEvent<HTMLElement>): void {
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
  event.preventDefault();
  const item = event.currentTarget.parentElement;
  const neighbour = event.key === 'ArrowDown' ? item?.nextElementSibling : item?.previousElementSibling;
  neighbour?.querySelector('a')?.focus();
}
