import { createHash } from 'node:crypto';
const [url, id] = process.argv.slice(2);
const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const ask = async (query) => (await (await fetch(`${url}?query=${encodeURIComponent(query)}`)).json()).data;
async function get(fields) {
  const sale = `(id: "${id}") { waitlist { ${fields} } }`;
  const { activity, sku } = await ask(`{ activity${sale} sku${sale} }`);
  return activity ?? sku;
}
async function all(field, ids = []) {
  const page = (await get(`${field}(skip: ${ids.length})`)).waitlist[field];
  return page.length > 0 ? all(field, ids.concat(page)) : ids;
}
const { drawSeed, drawCommitment } = (await get('drawSeed drawCommitment')).waitlist;
if (!drawSeed || sha256(drawSeed) !== drawCommitment) throw new Error('Not drawn, or not from that seed');
const [drawn, removed] = [await all('drawnIds'), new Set(await all('removedIds'))];
const ranked = drawn.map((entry) => `${sha256(`${drawSeed}:${entry}`)} ${entry}`).sort();
for (const entry of ranked.map((line) => line.slice(65)))
  console.log(removed.delete(entry) ? `${entry} removed` : entry);
for (const entry of removed) console.log(`${entry} removed, and not in the draw`);
