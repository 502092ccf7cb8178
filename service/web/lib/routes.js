/**
 * What each endpoint takes and gives, from the server's own schemas. An endpoint is written "POST games/{game_id}/open".
 * Requests have a generated file of their own, in which a field that has a default may be left out.
 *
 * @import { paths as Replies } from "./openapi.js"
 * @import { paths as Requests } from "./requests.js"
 */

/**
 * @template Paths
 * @typedef {{[P in keyof Paths]: {[M in keyof Paths[P] & string]: P extends `${string}/api/${infer Short}`
 *   ? Paths[P][M] extends {responses: unknown} ? Paths[P][M] & {route: `${Uppercase<M>} ${Short}`} : never : never
 * }[keyof Paths[P] & string]}[keyof Paths]} Operations
 */

/** @typedef {Operations<Replies>["route"]} Endpoint */
/** @template R @typedef {Extract<Operations<Requests>, {route: R}>} Operation */

/**
 * @template R
 * @typedef {Operation<R> extends {requestBody: {content: infer Content}}
 *   ? Content extends {"application/json": infer Json} ? Json : Blob : null} BodyOf
 */

/**
 * @template R
 * @typedef {Operation<R>["parameters"] extends {path?: infer Path, query?: infer Query}
 *   ? ([Path] extends [object] ? Path : {}) & ([Query] extends [object] ? Query : {}) : never} ParamsOf
 */

/**
 * @template R
 * @typedef {Endpoint extends R ? [body?: unknown, params?: object] : {} extends ParamsOf<R>
 *   ? BodyOf<R> extends null ? [body?: null, params?: ParamsOf<R>] : [body: BodyOf<R>, params?: ParamsOf<R>, signal?: AbortSignal]
 *   : [body: BodyOf<R>, params: ParamsOf<R>]} InputOf an unknown endpoint takes anything, so that the error names it
 */

/**
 * @template R
 * @typedef {R extends Endpoint
 *   ? Extract<Operations<Replies>, {route: R}>["responses"] extends {200: {content: {"application/json": infer Json}}}
 *   ? Json : true : never} ReplyOf a route that has nothing to say gives true
 */
export {};
