"use strict";
const { ArrayReader } = require("./array-reader.js");

/** @typedef {{ array: number, age: number, count: number }} Wanted the messages that a plan needs next */

/** What the addon asks of JavaScript during one call of an export. `src/node/js.rs` is its only user. */
class Caller {
  /** @type {ArrayReader[]} */
  #readers = [];

  /**
   * Calls one of the other methods. If that throws, the result is this object, which no method gives otherwise.
   * @param {Exclude<keyof Caller, "attempt">} method @param {never} first @param {never} second
   * @returns {unknown}
   */
  attempt(method, first, second) {
    try {
      return this[method](first, second);
    } catch {
      return this;
    }
  }

  /** @param {Record<string, unknown>} object @param {string} key */
  get(object, key) {
    return object[key];
  }

  /** @param {object} object */
  keys(object) {
    return Object.keys(object);
  }

  /** @param {object} object */
  copy(object) {
    return { ...object };
  }

  /** @param {unknown} value */
  arrayLength(value) {
    return Array.isArray(value) ? value.length : undefined;
  }

  /** @param {unknown} value */
  stringify(value) {
    return JSON.stringify(value);
  }

  /** @param {string} json @returns {unknown} */
  parse(json) {
    return JSON.parse(json);
  }

  /** @param {Buffer} utf8 */
  decode(utf8) {
    return utf8.toString();
  }

  /** @param {string} code @param {string} message */
  error(code, message) {
    return Object.assign(new Error(message), { code });
  }

  /**
   * Keeps an array of messages for `read`, and gives its number.
   * @param {readonly unknown[]} messages @param {number} length
   */
  hold(messages, length) {
    return this.#readers.push(new ArrayReader(messages, length)) - 1;
  }

  /** @param {Wanted} wanted */
  read({ array, age, count }) {
    return this.#readers[array].read(age, count);
  }
}

exports.Caller = Caller;
