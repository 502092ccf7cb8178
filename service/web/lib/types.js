/**
 * The pages' names for what the server sends. `npm run check` generates openapi.d.ts from the server's own schemas.
 *
 * @import * as Api from "./openapi.js"
 * @import { BodyOf, ReplyOf, Endpoint } from "./routes.js"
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
 * @typedef {ReplyOf<Extract<Endpoint, `GET ask/${string}`>>} SomeAnswer
 * @typedef {NonNullable<Api.Answered["answer"]> & {[K in KeyOfAny<SomeAnswer>]?: Extract<SomeAnswer, Record<K, unknown>>[K]}} Answer
 *   it has the fields of its own question, and lacks the others'
 * @typedef {Omit<Api.Answered, "answer"> & {answer?: Answer | null}} Result
 * @typedef {BodyOf<"POST actions">} Action
 * @typedef {Omit<Extract<Action, {type?: "edit"}>, "type" | "models"> & {models?: (Partial<Miniature> & {id: string})[]}} Edit
 * @typedef {Api.Prompt} Prompt
 * @typedef {Omit<Api.Game, "table">} Game
 * @typedef {Game["rules"]} Rules
 * @typedef {Api.Optics} Optics
 * @typedef {Api.CalibrationAccuracy} Accuracy
 * @typedef {Api.CameraView} Camera
 * @typedef {Api.OpenOffer} Offer
 * @typedef {Api.OfferGroup} OfferGroup
 * @typedef {Api.RecentMove} Move
 * @typedef {Api.About} About
 * @typedef {{receivedMs: number}} Received when a message arrived, by `performance.now()`
 * @typedef {Omit<Api.Snapshot, "game" | "control"> & {game: Game, control: Answer | null} & Received} Snapshot
 * @typedef {Omit<Api.Moment, "game" | "control"> & Pick<Snapshot, "game" | "control">} Moment
 * @typedef {Api.HallView & Received} Hall
 * @typedef {Api.SeatView & Received} Seat
 * @typedef {{live: Snapshot, about: About}} ScreenProps
 */
/** @template T @typedef {T extends unknown ? keyof T : never} KeyOfAny */
export {};
