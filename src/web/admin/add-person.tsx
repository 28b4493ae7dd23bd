// An organiser takes a place or units for someone else, such as a speaker.
import type { VNode } from 'preact';
import { answerFields, answersIn } from './answers.js';
import { adds, sets } from './changes.js';
import { useTask } from './desk.js';
import * as field from './fields.js';
import { Form } from './form.js';
import * as Api from './generated.js';
import { Report } from './parts.js';
import type { Asked } from './questions.js';

const PERSON = {
  userId: field.text('User id', 'The “sub” of their token, so that they find it when they sign in.'),
  name: field.optional(field.text('Name')),
  email: field.optional(field.text('Email')),
};

const refusals = {
  ALREADY_REGISTERED: 'This person already has a place.',
  IN_USE: 'People have entered the draw, so nobody can be added until it has been made.',
};

const Rules = (): VNode => (
  <p class="muted">Times, a pause and requirements do not apply. Stock, limits and the waitlist do.</p>
);

export const AddRegistration = ({ id, asked }: { id: string; asked: Asked }): VNode => (
  <details>
    <summary>Add a person</summary>
    <div class="stack">
      <Rules />
      <Form
        name={`person:${id}`}
        fields={{ ...PERSON, ...answerFields(asked) }}
        values={{}}
        action="Add the person"
        change={({ all: { userId, name, email, ...typed } }) => ({
          what: `Add ${name ?? userId}`,
          send: sets(Api.RegisterDocument, {
            id,
            for: { userId, name, email },
            answers: answersIn(typed, asked),
          }),
          done: `${name ?? userId} has been given a place.`,
          refusals,
        })}
      />
    </div>
  </details>
);

export function AddOrder({ id, asked }: { id: string; asked: Asked }): VNode {
  const payment = useTask(`payment:${id}`);
  return (
    <details>
      <summary>Add a person</summary>
      <div class="stack">
        <Rules />
        <Form
          name={`person:${id}`}
          fields={{
            ...PERSON,
            quantity: field.whole('Quantity', 1),
            ...answerFields(asked),
            paid: field.check(
              'Mark as paid',
              'Otherwise the order is only held, and expires like any other.',
            ),
          }}
          values={{ quantity: 1, paid: true }}
          action="Add the person"
          change={({ all: { userId, name, email, quantity, ...typed } }) => ({
            what: `Add ${name ?? userId}`,
            send: adds(Api.PlaceOrderDocument, {
              id,
              quantity,
              for: { userId, name, email },
              answers: answersIn(typed, asked),
            }),
            done: `An order has been placed for ${name ?? userId}.`,
            refusals,
          })}
          onSaved={({ order }, { paid, name, userId }) => {
            if (!paid) return payment.dismiss();
            void payment.run({
              what: `Mark as paid: ${name ?? userId}`,
              send: sets(Api.ConfirmOrderDocument, { id: order!.id, revive: true }),
              done: `The order of ${name ?? userId} has been marked as paid.`,
            });
          }}
        />
        <Report task={payment} />
      </div>
    </details>
  );
}
