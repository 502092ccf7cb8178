/** Choosing the table's size, and questioning one that the bases contradict. */
import { html } from "../lib/html.js";
import { say, tableSize } from "../lib/words.js";
import { useSizeDoubt } from "../ui/camera-state.js";
import { Button, Card, hint, IconButton } from "../ui/controls.js";
import { fieldsOf, LengthField, Select } from "../ui/fields.js";

/** @import { About, Snapshot, State } from "../lib/types.js" */

/**
 * @param {{about: About, value: State["table"], unsaid?: boolean, onChange: (table: State["table"]) => void}} props
 *   with `unsaid`, nobody has chosen `value`, so it is not shown as chosen
 */
export function TableSize({ about, value: { width, depth }, unsaid, onChange }) {
  const options = [
    ["", unsaid ? say("Choose…", "Choisir…") : say("Another size", "Autre taille")],
    ...about.tables.map((each) => [
      [each.width_in, each.depth_in],
      `${each.name} (${tableSize(each.width_in, each.depth_in)})`,
    ]),
  ];
  const field = fieldsOf(unsaid ? null : { width, depth }, (typed) =>
    onChange({ width: typed.width ?? width, depth: typed.depth ?? depth }),
  );
  return html`<${Select}
      title=${say("Table size", "Taille de la table")}
      options=${options}
      value=${unsaid ? "" : [width, depth]}
      onChange=${(size) => size && onChange({ width: size[0], depth: size[1] })}
    />
    <div class="row">
      ${field(LengthField, "width", say("Width", "Largeur"))}
      <${IconButton}
        icon="swap"
        title=${say("Swap", "Échanger")}
        disabled=${unsaid}
        onClick=${() => onChange({ width: depth, depth: width })}
      />
      ${field(LengthField, "depth", say("Depth", "Profondeur"))}
    </div>`;
}

/** @param {{live: Snapshot, onResize: (table?: State["table"]) => void}} props */
export function SizeDoubtCard({ live, onResize }) {
  const [doubt, dismiss] = useSizeDoubt(live);
  if (!doubt) return null;
  const [width, depth] = doubt.likely_table_in ?? [];
  const size = tableSize(live.state.table.width, live.state.table.depth);
  return html`<${Card}
    kind="prompt"
    title=${say("Is the table really {size}?", "La table fait-elle bien {size} ?", { size })}
  >
    ${hint(say("The smaller bases then measure {mm} mm. With a wrong size, every distance is wrong.", "Les petits socles mesurent alors {mm} mm. Si la taille est fausse, toutes les distances le sont.", { mm: doubt.base_mm }))}
    <div class="row">
      <${Button} kind="primary" onClick=${() => onResize(width && depth ? { width, depth } : undefined)}>
        ${width && depth ? say("No, it is {size}", "Non, elle fait {size}", { size: tableSize(width, depth) }) : say("No", "Non")}
      <//>
      <${Button} onClick=${dismiss}>${say("Yes, it is", "Oui")}<//>
    </div>
  <//>`;
}
