/** Asking the server where the mat is in the picture. */
import { call, sentence } from "../lib/api.js";
import { useAsync, useLast } from "../lib/hooks.js";

/** @import { Measures } from "../lib/openapi.js" */
/** @import { Camera, Point } from "../lib/types.js" */

/**
 * The proposal for these measures. It is sought again when they, the camera or `round` change, if still `wanted`.
 * @param {Camera} camera @param {Measures} measures @param {boolean} wanted @param {number} round
 * @returns {{searching: boolean, points: Point[], refusal?: string, needsHeight: boolean}}
 */
export function useOutline(camera, measures, wanted, round) {
  const question = camera.size_px && wanted && JSON.stringify([camera.name, camera.size_px, measures, round]);
  const { value: found, error } = useAsync(question, () => call("POST calibration/outline", measures));
  return {
    searching: Boolean(question) && !found && !error,
    points: found ? [...found.corners_px, ...found.edge_points_px] : [],
    refusal: found?.refusal ? sentence(found.refusal) : error,
    needsHeight: useLast(found?.needs_height) ?? true,
  };
}
