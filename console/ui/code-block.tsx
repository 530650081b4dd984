import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import { highlighted, type LanguageName } from '../editor/languages.js';
import { CopyButton } from './copy-button.js';

interface CodeBlockProps {
  readonly text: string;
  readonly language?: LanguageName;
  /** What the text is, as in "Copy the spec". */
  readonly noun: string;
}

const LONGEST_SHOWN = 100_000;

export function CodeBlock({ text, language, noun }: CodeBlockProps) {
  const content = useMemo<ComponentChildren>(() => {
    const shown = text.slice(0, LONGEST_SHOWN);
    return language
      ? highlighted(shown, language).map(({ code, classes }) => <span class={classes}>{code}</span>)
      : shown;
  }, [text, language]);
  return (
    <div class="code-block">
      <pre>
        {content}
        {text.length > LONGEST_SHOWN && <em class="muted">{'\n'}… Copy it to get the rest.</em>}
      </pre>
      <CopyButton text={() => text} label={`Copy the ${noun}`} isIconOnly />
    </div>
  );
}
