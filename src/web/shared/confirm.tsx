import { render } from 'preact';
import { shield } from './shield.js';

export interface Question {
  title: string;
  text: string;
  /** The words on the button that goes ahead. */
  action: string;
  /** Something that may be typed with the answer. */
  input?: { label: string; maxLength: number; onInput(text: string): void };
}

/** Asks before something that cannot be undone. The safe answer has the focus, and Escape gives it too. */
export function confirm({ title, text, action, input }: Question): Promise<boolean> {
  const dialog = document.body.appendChild(document.createElement('dialog'));
  dialog.className = 'card';
  dialog.setAttribute('aria-labelledby', 'confirm-title');
  dialog.setAttribute('aria-describedby', 'confirm-text');
  render(
    <div class="stack">
      <h2 id="confirm-title">{title}</h2>
      <p id="confirm-text">{text}</p>
      {input && (
        <div class="field">
          <label for="confirm-input">
            {input.label} <small>(optional)</small>
          </label>
          <input
            id="confirm-input"
            autocomplete="off"
            maxLength={input.maxLength}
            onInput={({ currentTarget }) => input.onInput(currentTarget.value)}
          />
        </div>
      )}
      <div class="row">
        <button type="button" autofocus onClick={() => dialog.close()}>
          Go back
        </button>
        <button type="button" data-tone="bad" onClick={() => dialog.close('yes')}>
          {action}
        </button>
      </div>
    </div>,
    dialog,
  );
  dialog.showModal();
  // The second half of a double click must neither answer the question nor reach the page behind it.
  shield();
  dialog.addEventListener('click', shield);
  return new Promise((resolve) =>
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    }),
  );
}
