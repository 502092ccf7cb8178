/**
 * The pages' names for what the server sends. `npm run check` generates openapi.d.ts from the server's own schemas.
 *
 * @import * as Api from "./openapi.js"
 *
 * @typedef {[number, number]} Point
 * @typedef {Api.TextOutput} Text
 * @typedef {Api.Miniature} Miniature
 * @typedef {Api.Terrain} Terrain
 * @typedef {Api.Objective} Objective
 * @typedef {Api.Unit} Unit
 * @typedef {Api.TableState} State
 * @typedef {Api.Shape} Shape
 * @typedef {Api.Doubt} Doubt
 * @typedef {Api.Question} Question
 * @typedef {Api.RulesCoreAnswerAnswer & Record<string, any>} Answer with the fields of its own question
 * @typedef {Api.Prompt} Prompt
 * @typedef {Omit<Api.Game, "table">} Game
 * @typedef {Api.Optics} Optics
 * @typedef {Api.CalibrationAccuracy} Accuracy
 * @typedef {Api.CameraView} Camera
 * @typedef {Api.OpenOffer} Offer
 * @typedef {Api.OfferGroup} OfferGroup
 * @typedef {Api.RecentMove} Move
 * @typedef {Api.About} About
 * @typedef {Omit<Api.Snapshot, "game" | "control"> & {game: Game, control: Answer | null, receivedMs: number}} Snapshot
 *   `receivedMs` is when it arrived, by `performance.now()`
 * @typedef {{live: Snapshot, about: About}} ScreenProps
 */
export {};
