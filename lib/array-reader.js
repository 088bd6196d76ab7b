"use strict";
// Writes down messages of an array for `src/node/batch.rs`. JavaScript reads a property several times faster than
// Node-API does, and bytes can go to another thread. Rust says which fields there are.
const { messageLayout } = require("./addon.js");

/** @typedef {{ values: Uint32Array, text: Uint8Array, carriedOver: number[] }} Batch */

/** @type {{ fields: { name: string, within: number[] }[], message: number, levels: number, mostItems: number }} */
const LAYOUT = JSON.parse(messageLayout());
const NAMES = LAYOUT.fields.map(({ name }) => name);
const WITHIN = LAYOUT.fields.map(({ within }) => within);
const [OBJECT, LIST, TEXT, JSON_TEXT, UNREADABLE] = [0, 1, 2, 3, 4];
const NUMBERS_PER_VALUE = 3;
/** Content that holds itself many times over would otherwise never end. */
const MOST_VALUES_IN_A_MESSAGE = 10 * LAYOUT.mostItems;
/** OpenClaw puts this symbol on the messages that it carries over a reset. */
const CARRIED_OVER = Symbol.for("openclaw.sessionHistoryPrelude");

/** A resume needs only the last few messages, so a batch is only as long as all that was read before it. */
const FEWEST_MESSAGES = 8;
/** A batch ends at either of these, which take under a millisecond. */
const MOST_MESSAGES = 256;
const MOST_BYTES = 512 << 10;

class ArrayReader {
  #messages;
  #length;
  #values = new Uint32Array(128 * NUMBERS_PER_VALUE);
  #valuesEnd = 0;
  #valuesLimit = 0;
  #text = Buffer.allocUnsafe(2048);
  #textEnd = 0;

  /** @param {readonly unknown[]} messages @param {number} length */
  constructor(messages, length) {
    this.#messages = messages;
    this.#length = length;
  }

  /**
   * The message of this age, and with `goesOn` some older ones too. The next call overwrites the batch.
   * @param {number} age @param {boolean} goesOn @returns {Batch}
   */
  read(age, goesOn) {
    const count = goesOn ? Math.min(Math.max(age, FEWEST_MESSAGES), MOST_MESSAGES) : 1;
    const end = Math.min(age + count, this.#length);
    /** @type {number[]} */
    const carriedOver = [];
    this.#valuesEnd = this.#textEnd = 0;
    for (; age < end && this.#textEnd < MOST_BYTES; age++) this.#addMessage(age, carriedOver);
    return {
      values: this.#values.subarray(0, this.#valuesEnd),
      text: this.#text.subarray(0, this.#textEnd),
      carriedOver,
    };
  }

  /** @param {number} age @param {number[]} carriedOver */
  #addMessage(age, carriedOver) {
    const valuesStart = this.#valuesEnd;
    const textStart = this.#textEnd;
    this.#valuesLimit = valuesStart + MOST_VALUES_IN_A_MESSAGE * NUMBERS_PER_VALUE;
    try {
      const message = /** @type {{ [CARRIED_OVER]?: unknown }} */ (this.#messages[this.#length - 1 - age]);
      this.#add(LAYOUT.message, typeof message === "object" ? message : null, LAYOUT.levels);
      if (message?.[CARRIED_OVER] === true) carriedOver.push(age);
    } catch {
      this.#valuesEnd = valuesStart;
      this.#textEnd = textStart;
      this.#push(UNREADABLE, LAYOUT.message, 0);
    }
  }

  /** @param {number} field @param {unknown} value @param {number} levels how many more may be opened */
  #add(field, value, levels) {
    if (typeof value === "string") {
      this.#addText(TEXT, field, value);
    } else if (typeof value === "object" && value !== null && WITHIN[field].length > 0) {
      this.#open(field, value, levels);
    } else {
      const json = jsonOf(value);
      if (json === undefined) this.#push(UNREADABLE, field, 0);
      else this.#addText(JSON_TEXT, field, json);
    }
  }

  /** @param {number} field @param {object} value @param {number} levels */
  #open(field, value, levels) {
    const isList = Array.isArray(value);
    this.#push(isList ? LIST : OBJECT, field, 0);
    const start = this.#valuesEnd;
    if (levels === 0) return;
    if (isList) {
      const count = Math.min(value.length, LAYOUT.mostItems);
      for (let index = 0; index < count; index++) this.#add(field, value[index], levels - 1);
    } else {
      for (const inner of WITHIN[field]) {
        const property = /** @type {Record<string, unknown>} */ (value)[NAMES[inner]];
        if (property !== undefined && property !== null) this.#add(inner, property, levels - 1);
      }
    }
    this.#values[start - 1] = (this.#valuesEnd - start) / NUMBERS_PER_VALUE;
  }

  /** @param {number} shape @param {number} field @param {string} text */
  #addText(shape, field, text) {
    // A UTF-16 unit takes three bytes at most.
    const needed = this.#textEnd + 3 * text.length;
    if (needed > this.#text.length) {
      const larger = Buffer.allocUnsafe(Math.max(needed, 2 * this.#text.length));
      this.#text.copy(larger, 0, 0, this.#textEnd);
      this.#text = larger;
    }
    const bytes = this.#text.write(text, this.#textEnd);
    this.#textEnd += bytes;
    this.#push(shape, field, bytes);
  }

  /** @param {number} shape @param {number} field @param {number} length */
  #push(shape, field, length) {
    const at = this.#valuesEnd;
    if (at >= this.#valuesLimit) throw new RangeError("The message has too many parts.");
    if (at === this.#values.length) {
      const larger = new Uint32Array(2 * at);
      larger.set(this.#values);
      this.#values = larger;
    }
    this.#values[at] = shape;
    this.#values[at + 1] = field;
    this.#values[at + 2] = length;
    this.#valuesEnd = at + NUMBERS_PER_VALUE;
  }
}

/** @param {unknown} value @returns {string | undefined} `undefined` for what JSON cannot hold, such as a cycle */
function jsonOf(value) {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}

module.exports = { ArrayReader };
