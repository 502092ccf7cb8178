/** What the players call things. */
import { byId } from "./lists.js";
import { number, say } from "./words.js";

/** @import { State, Terrain } from "./types.js" */

/** The CSS class that sets `--side`. @param {State} state @param {string | null | undefined} id */
export function sideClass(state, id) {
  const index = state.sides.findIndex((side) => side.id === id);
  return index < 0 ? "side-none" : `side-${index % 4}`;
}

/** @param {State} state @param {string | null | undefined} id */
export function sideName(state, id) {
  return byId(state.sides, id)?.name || id || say("No side", "Sans camp");
}

/** The map shows the objective o1 as 1. @param {{id: string, name?: string | null}} thing */
export const label = (thing) => thing.name || thing.id.replace(/^o(?=\d+$)/, "#");

/** @param {Terrain} piece */
export const terrainName = (piece) => piece.name || `${terrainKinds()[piece.kind]} ${piece.id}`;

/** @param {number[]} mm @param {string | null} [shape] */
export function baseName(mm, shape) {
  const size = `${mm.map((side) => number(side)).join(" × ")} mm`;
  return shape === "rectangle" ? say("{size}, rectangular", "{size}, rectangulaire", { size }) : size;
}

/** @returns {Record<string, string>} */
export const terrainKinds = () => ({
  ruin: say("Ruin", "Ruine"),
  building: say("Building", "Bâtiment"),
  bunker: say("Bunker", "Bunker"),
  container: say("Container", "Conteneur"),
  wall: say("Wall", "Mur"),
  barricade: say("Barricade", "Barricade"),
  barrels: say("Barrels", "Barils"),
  "tank-trap": say("Tank trap", "Piège antichar"),
  palisade: say("Palisade", "Palissade"),
  fortification: say("Fortification", "Fortification"),
  debris: say("Debris", "Débris"),
  crater: say("Crater", "Cratère"),
  hill: say("Hill", "Colline"),
  wood: say("Wood", "Bois"),
  bush: say("Bush", "Buisson"),
  field: say("Field", "Champ"),
  marsh: say("Marsh", "Marais"),
  river: say("River", "Rivière"),
});

/** @returns {Record<string, string>} */
export const traitNames = () => ({
  area: say("Area", "Terrain de zone"),
  breachable: say("Breachable", "Pénétrable"),
  "dense-cover": say("Dense cover", "Couvert dense"),
  difficult: say("Difficult", "Difficile"),
  impassable: say("Impassable", "Infranchissable"),
  "light-cover": say("Light cover", "Couvert léger"),
  obscuring: say("Obscuring", "Occultant"),
  unstable: say("Unstable", "Instable"),
});

/** @returns {Record<string, string>} */
export const statusNames = () => ({
  active: say("Standing", "Debout"),
  knocked_down: say("Knocked down", "À terre"),
  stunned: say("Stunned", "Sonné"),
  fleeing: say("Fleeing", "En fuite"),
  reserve: say("In reserve", "En réserve"),
  embarked: say("Embarked", "Embarqué"),
  dead: say("Casualty", "Perte"),
});
