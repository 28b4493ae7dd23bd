import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type Message, WORKING } from './changes.js';
import { useTask } from './desk.js';
import { erasure } from './erase.js';
import { text } from './fields.js';
import { Form } from './form.js';
import { Notice, Report, Search, Title } from './parts.js';
import { type Findings, type Found, isComplete, searchOn, startSearch } from './search.js';

function summaryOf(findings: Findings): Message {
  const where = isComplete(findings) ? 'any sale' : 'the newest sales';
  if (findings.cut)
    return { tone: 'plain', text: 'More people match than are shown. Type more of the name or email.' };
  return {
    tone: 'plain',
    text: `${findings.people.length > 0 ? 'Nobody else' : 'Nobody'} in ${where} matches “${findings.search}”.`,
  };
}

export function FindPerson(): VNode {
  const [typed, setTyped] = useState('');
  const [findings, setFindings] = useState<Findings>();
  const [progress, setProgress] = useState<Message>();
  function search(from: Findings): void {
    if (progress === WORKING || !from.search) return;
    setFindings(from);
    setProgress(WORKING);
    searchOn(from).then(
      (found) => (setFindings(found), setProgress(summaryOf(found))),
      (error: Error) => setProgress({ tone: 'bad', text: `The search failed. ${error.message}` }),
    );
  }
  return (
    <section class="card stack">
      <Title>Find or erase a person</Title>
      <form
        class="row"
        role="search"
        onSubmit={(event) => (event.preventDefault(), search(startSearch(typed.trim())))}
      >
        <Search label="Start of a name or email" value={typed} onChange={setTyped} />
        <button class="primary">Search</button>
      </form>
      {!!findings?.people.length && (
        <ul class="list">
          {findings.people.map((person) => (
            <Person key={person.userId} {...person} />
          ))}
        </ul>
      )}
      <Notice message={progress} />
      {findings && progress !== WORKING && !isComplete(findings) && (
        <button type="button" onClick={() => search(findings)}>
          Search older sales
        </button>
      )}
      <details>
        <summary>Erase by user id</summary>
        <Form
          name="erase"
          fields={{ userId: text('User id', 'The “sub” of their token, exactly as in an export.') }}
          values={{}}
          action="Erase"
          change={({ all }) => erasure(all.userId)}
        />
      </details>
    </section>
  );
}

function Person({ userId, name, email, sales }: Found): VNode {
  const task = useTask(`erase:${userId}`);
  const who = name ?? userId;
  return (
    <li class="row apart">
      {task.click.kind !== 'done' && (
        <>
          <div>
            <b>{who}</b>
            <p class="muted">{[email, name && userId].filter(Boolean).join(' · ')}</p>
            <p class="row links">
              {Object.entries(sales).map(([address, sale]) => (
                <a href={`${address}&person=${encodeURIComponent(userId)}`}>{sale}</a>
              ))}
            </p>
          </div>
          <button
            type="button"
            aria-label={`Erase: ${who}`}
            onClick={() => void task.run(erasure(userId, who))}
          >
            Erase
          </button>
        </>
      )}
      <Report task={task} />
    </li>
  );
}
