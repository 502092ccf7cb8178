/** Hooks for the window's events, for time, and for work that finishes later. */
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

export const pause = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A number that goes up on demand, to redraw or to ask again. @returns {[number, () => void]} */
export function useCounter() {
  const [count, setCount] = useState(0);
  return [count, () => setCount((last) => last + 1)];
}

/** Redraws on each of the window's events of this name. @param {string} name @param {(event: Event) => void} [listener] */
export function useWindowEvent(name, listener) {
  const [, redraw] = useCounter();
  useLayoutEffect(() => {
    const hear = (/** @type {Event} */ event) => {
      listener?.(event);
      redraw();
    };
    addEventListener(name, hear);
    return () => removeEventListener(name, hear);
  }, []);
}

/** A number that goes up by itself, unless `everyMs` is false. @param {number | false} everyMs */
export function useTicks(everyMs) {
  const [ticks, tick] = useCounter();
  useTimeout(everyMs, tick, ticks);
  return ticks;
}

/** The wait starts again when `version` changes. @param {number | false} ms @param {() => void} action @param {unknown} [version] */
export function useTimeout(ms, action, version) {
  useEffect(() => {
    const timer = ms ? setTimeout(action, ms) : 0;
    return () => clearTimeout(timer);
  }, [ms, version]);
}

/** A ref for an element, and that element's width and height. */
export function useSize() {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const [size, setSize] = useState([0, 0]);
  useLayoutEffect(() => {
    const element = /** @type {HTMLElement} */ (ref.current);
    const measure = () => setSize([element.clientWidth, element.clientHeight]);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return { ref, size };
}

/** The last value that was not undefined. @template T @param {T | undefined} value */
export function useLast(value) {
  const last = useRef(value);
  if (value !== undefined) last.current = value;
  return last.current;
}

/**
 * What `load` gives for this `key`, if there is one. When only `version` changes, the old result stays until the new
 * one comes, so nothing flickers.
 * @template T @param {string | false | null} key @param {() => Promise<T>} load @param {unknown} [version]
 */
export function useAsync(key, load, version) {
  const [result, setResult] = useState(/** @type {{key?: string, value?: T, error?: string}} */ ({}));
  useEffect(() => {
    if (!key) return;
    let wanted = true;
    load().then(
      (value) => wanted && setResult({ key, value }),
      (error) => wanted && setResult({ key, error: error.message }),
    );
    return () => void (wanted = false);
  }, [key, version]);
  return result.key === key ? result : {};
}
