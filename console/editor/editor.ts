/** The query editor. There is one for the life of the page, so that its undo history survives a visit to other views. */
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
  insertBracket,
  moveCompletionSelection,
  selectedCompletionIndex,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, isolateHistory } from '@codemirror/commands';
import { bracketMatching, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { Compartment, EditorState } from '@codemirror/state';
import { EditorView, keymap, lineNumbers, placeholder } from '@codemirror/view';
import type { Signal } from '@preact/signals';
import { completeJson } from './json-completion.js';
import { highlighter, LANGUAGES, languageOf } from './languages.js';
import { locateError } from './locate-error.js';
import { completeSql } from './sql-completion.js';

const SUPPORT = {
  sql: [LANGUAGES.sql, LANGUAGES.sql.data.of({ autocomplete: completeSql })],
  json: [LANGUAGES.json, LANGUAGES.json.data.of({ autocomplete: completeJson })],
};

/**
 * Typing over coloured text makes Chromium copy the colour into a style attribute, which the page's policy forbids.
 * So the editor makes that change itself.
 */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== 'insertText' || data === null || view.state.selection.main.empty) return false;
    const replaced = view.state.update(view.state.replaceSelection(data), { userEvent: 'input.type' });
    view.dispatch(insertBracket(view.state, data) ?? replaced);
    return true;
  },
});

/** Counts as handled even with none open, so that the key adds no line. */
function closeCompletionOnly(view: EditorView): boolean {
  closeCompletion(view);
  return true;
}

function acceptFirstOrSelected(view: EditorView): boolean {
  if (selectedCompletionIndex(view.state) === null) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

export class Editor {
  private readonly view: EditorView;

  /** `text` gives the first text, and hears of each change. */
  constructor(text: Signal<string>) {
    const language = new Compartment();
    const followLanguage = EditorState.transactionExtender.of(({ docChanged, newDoc, startState }) => {
      const support = docChanged && SUPPORT[languageOf(newDoc.toString())];
      return support && support !== language.get(startState) ? { effects: language.reconfigure(support) } : null;
    });
    const reportChanges = EditorView.updateListener.of(({ docChanged, state, view }) => {
      if (!docChanged) return;
      text.value = state.doc.toString();
      view.dispatch(setDiagnostics(state, []));
    });
    const extensions = [
      language.of(SUPPORT[languageOf(text.value)]),
      followLanguage,
      reportChanges,
      typeOverSelection,
      // The view runs the query on Mod-Enter. Tab leaves the editor unless it has a completion to accept.
      keymap.of([
        { key: 'Mod-Enter', run: closeCompletionOnly },
        { key: 'Tab', run: acceptFirstOrSelected },
      ]),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
      [lineNumbers(), history(), indentOnInput(), bracketMatching(), closeBrackets()],
      // With nothing selected, Enter after a new name such as an alias still starts a line.
      autocompletion({ icons: false, selectOnOpen: false, interactionDelay: 0 }),
      syntaxHighlighting(highlighter),
      placeholder('Write SQL, or paste a native query or a task spec'),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'Query' }),
      EditorView.cspNonce.of(document.querySelector<HTMLElement>('[nonce]')?.nonce ?? ''),
    ];
    this.view = new EditorView({ doc: text.value, extensions });
  }

  showIn(parent: HTMLElement): void {
    parent.append(this.view.dom);
  }

  focus(): void {
    this.view.focus();
  }

  /** One undo brings back what was there. */
  replaceAll(text: string): void {
    const changes = { from: 0, to: this.view.state.doc.length, insert: text };
    this.view.dispatch({ changes, annotations: isolateHistory.of('full') });
    this.view.dispatch({ selection: { anchor: this.view.state.doc.length } });
  }

  insert(text: string): void {
    this.view.dispatch(this.view.state.replaceSelection(text));
    this.focus();
  }

  /** Underlines what the message is about, until the text changes. Without a message it takes the mark away. */
  markError(message?: string): void {
    const { state } = this.view;
    const range = message === undefined ? undefined : locateError(message, state.doc);
    const marks = message && range ? [{ ...range, severity: 'error' as const, message }] : [];
    this.view.dispatch(setDiagnostics(state, marks), { effects: range && EditorView.scrollIntoView(range.from) });
  }
}
