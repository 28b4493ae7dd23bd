import type { VNode } from 'preact';
import { query } from '../shared/api.js';
import { dataOf, useLive } from '../shared/live.js';
import { ProductNameDocument, type ProductNameQuery, type RequirementsFragment } from './generated.js';

const POLL_MS = 300_000;

function ProductLink({ id }: { id: string }): VNode {
  const [live] = useLive<ProductNameQuery>(
    { read: (signal) => query(ProductNameDocument, { id }, { signal }), pollMs: () => POLL_MS },
    [id],
  );
  return <a href={`?product=${id}`}>{dataOf(live)?.product?.name ?? 'another product'}</a>;
}

/** Who may take part, said before anyone tries. */
export function Conditions({
  requires: { code, role, productId },
}: {
  requires: RequirementsFragment;
}): VNode | null {
  if (!code && !role && !productId) return null;
  return (
    <p class="muted conditions">
      {role && `Only for people whose account has the role “${role}”. `}
      {productId && (
        <>
          Only with a paid order of <ProductLink id={productId} />.{' '}
        </>
      )}
      {code && 'Only with a code.'}
    </p>
  );
}
