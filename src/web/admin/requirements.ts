// Who may take a place or units, as three fields of a form.
import { dataOf } from '../shared/live.js';
import { useQuery } from './desk.js';
import * as field from './fields.js';
import * as Api from './generated.js';

type Requires = Api.SaleRequiresFragment;

export const NO_REQUIREMENTS: Requires = { code: false, role: null, productId: null };

/** It offers the newest hundred products, and the one that is required. */
export function useRequirementFields(requiredId?: string | null): field.Fields<Requires> {
  const found = dataOf(useQuery(Api.ProductNamesDocument, { id: requiredId ?? '' }));
  const names = new Map(found?.products.nodes.map(({ id, name }) => [id, name]));
  if (requiredId) names.set(requiredId, found ? (found.product?.name ?? 'A deleted product') : '…');
  return {
    role: field.optional(field.text('Needs the role', 'A role in their token, such as “member”.')),
    productId: field.optional(field.choice('Needs a paid order of', [['', 'Nothing'], ...names])),
    code: field.check('Needs a code', 'Its codes are added once this is saved.'),
  };
}

/** A form's input for the API, which takes the requirements together. If one was edited, it is sent with the others. */
export function withRequires<Edited extends Partial<Requires>>(
  { code, role, productId, ...rest }: Edited,
  all: Requires,
): Omit<Edited, keyof Requires> & { requires?: Requires } {
  if ([code, role, productId].every((value) => value === undefined)) return rest;
  return { ...rest, requires: { code: all.code, role: all.role, productId: all.productId } };
}
