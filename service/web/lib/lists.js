/** Lists of things that have ids. */

/** @template {{id: string}} T @param {T[]} things @param {unknown} id */
export const byId = (things, id) => things.find((thing) => thing.id === id);

/** @param {{id: string}[]} things */
export const idsOf = (things) => things.map(({ id }) => id);

/** With one entry changed, or taken out for null. @template {{id: string}} T @param {T[]} things @param {unknown} id @param {Partial<T> | null} changes */
export const withChange = (things, id, changes) =>
  things.flatMap((thing) => (thing.id !== id ? [thing] : changes ? [{ ...thing, ...changes }] : []));

/** With the name added, or taken out if it was there. @param {string[]} names @param {string} name */
export const toggled = (names, name) =>
  names.includes(name) ? names.filter((each) => each !== name) : [...names, name];

/** New ids such as t1, t2, that nothing on the table has. @param {import("./types.js").State} state @param {string} prefix */
export function freshIds({ models, objectives, terrain }, prefix, count = 1) {
  const taken = new Set(idsOf([...models, ...objectives, ...terrain]));
  const ids = [];
  for (let serial = 1; ids.length < count; serial++) {
    if (!taken.has(prefix + serial)) ids.push(prefix + serial);
  }
  return ids;
}
