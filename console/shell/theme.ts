/** Light or dark: the system's choice, until the user makes another. */
import { computed, effect, signal } from '@preact/signals';
import { storedSignal } from '../ui/stored.js';

const darkScheme = matchMedia('(prefers-color-scheme: dark)');
const systemIsDark = signal(darkScheme.matches);
darkScheme.addEventListener('change', ({ matches }) => {
  systemIsDark.value = matches;
});

const chosen = storedSignal<'light' | 'dark' | null>('theme', null);
effect(() => {
  document.documentElement.style.colorScheme = chosen.value ?? '';
});

export const isDark = computed(() => (chosen.value ? chosen.value === 'dark' : systemIsDark.value));

/** Going back to the system's theme follows the system again. */
export function toggleTheme(): void {
  const wantsDark = !isDark.value;
  if (wantsDark === systemIsDark.value) chosen.value = null;
  else chosen.value = wantsDark ? 'dark' : 'light';
}

/** The present value of one of the style sheet's colours, for a canvas. */
export function colorOf(variable: string): string {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.color = `var(${variable})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
