"use strict";
// Writes down messages of an array for `src/node/batch.rs`. JavaScript reads a property several times faster than
// Node-API does, and bytes can go to another thread. Rust says which fields there are.
const { isProxy } = require("node:util").types;
const { messageLayout } = require("./addon.js");

/** @typedef {{ messages: Uint32Array, values: Uint32Array, text: Uint8Array }} Batch */

/** @type {{ fields: { name: string, within: number[] }[], message: number, levels: number, mostItems: number }} */
const LAYOUT = JSON.parse(messageLayout());
/** For each field, the fields within it by their names. */
const WITHIN = LAYOUT.fields.map(
  ({ within }) => new Map(within.map((field) => [LAYOUT.fields[field].name, field])),
);
const [OBJECT, LIST, TEXT, JSON_TEXT, UNREADABLE] = [0, 1, 2, 3, 4];
/** Content that holds itself many times over would otherwise never end. */
const MOST_VALUES_IN_A_MESSAGE = 10 * LAYOUT.mostItems;
/** OpenClaw puts this symbol on the messages that it carries over a reset. */
const CARRIED_OVER = Symbol.for("openclaw.sessionHistoryPrelude");
/** A batch of long messages ends early, so that it does not hold up the event loop. */
const MOST_BYTES = 512 << 10;

/** A list of three numbers at a time, which grows as needed. */
class Triples {
  count = 0;
  #numbers = new Uint32Array(3 * 64);

  /** @param {number} first @param {number} second @param {number} third */
  push(first, second, third) {
    const at = 3 * this.count++;
    if (at === this.#numbers.length) {
      const larger = new Uint32Array(2 * at);
      larger.set(this.#numbers);
      this.#numbers = larger;
    }
    this.#numbers[at] = first;
    this.#numbers[at + 1] = second;
    this.#numbers[at + 2] = third;
  }

  /** @param {number} index @param {number} third */
  setThird(index, third) {
    this.#numbers[3 * index + 2] = third;
  }

  numbers() {
    return this.#numbers.subarray(0, 3 * this.count);
  }
}

class ArrayReader {
  #array;
  #length;
  #messages = new Triples();
  #values = new Triples();
  #mostValues = 0;
  #text = Buffer.allocUnsafe(2048);
  #textEnd = 0;

  /** @param {readonly unknown[]} array @param {number} length */
  constructor(array, length) {
    this.#array = array;
    this.#length = length;
  }

  /**
   * At least the message of this age, and at most `count` messages. The next call overwrites the batch.
   * @param {number} age @param {number} count @returns {Batch}
   */
  read(age, count) {
    const end = age + count;
    this.#messages.count = this.#values.count = this.#textEnd = 0;
    for (; age < end && this.#textEnd < MOST_BYTES; age++) this.#addMessage(this.#length - 1 - age);
    return {
      messages: this.#messages.numbers(),
      values: this.#values.numbers(),
      text: this.#text.subarray(0, this.#textEnd),
    };
  }

  /** @param {number} index */
  #addMessage(index) {
    const valuesStart = this.#values.count;
    const textStart = this.#textEnd;
    let isCarriedOver = false;
    this.#mostValues = valuesStart + MOST_VALUES_IN_A_MESSAGE;
    try {
      const message = /** @type {{ [CARRIED_OVER]?: unknown }} */ (this.#array[index]);
      this.#add(LAYOUT.message, typeof message === "object" ? message : null, LAYOUT.levels);
      isCarriedOver = message?.[CARRIED_OVER] === true;
    } catch {
      this.#values.count = valuesStart;
      this.#textEnd = textStart;
      this.#values.push(UNREADABLE, LAYOUT.message, 0);
    }
    this.#messages.push(this.#values.count, this.#textEnd, Number(isCarriedOver));
  }

  /** @param {number} field @param {unknown} value @param {number} levels how many more may be opened */
  #add(field, value, levels) {
    if (typeof value === "string") {
      this.#addText(TEXT, field, value);
    } else if (typeof value === "object" && value !== null && WITHIN[field].size > 0) {
      this.#open(field, value, levels);
    } else {
      const json = jsonOf(value);
      if (json === undefined) this.#values.push(UNREADABLE, field, 0);
      else this.#addText(JSON_TEXT, field, json);
    }
  }

  /** @param {number} field @param {object} value @param {number} levels */
  #open(field, value, levels) {
    const index = this.#values.count;
    if (index > this.#mostValues) throw new RangeError("The message has too many parts.");
    const isList = Array.isArray(value);
    this.#values.push(isList ? LIST : OBJECT, field, 0);
    if (levels === 0) return;
    if (isList) {
      const count = Math.min(value.length, LAYOUT.mostItems);
      for (let item = 0; item < count; item++) this.#add(field, value[item], levels - 1);
    } else {
      this.#addFields(WITHIN[field], /** @type {Record<string, unknown>} */ (value), levels - 1);
    }
    this.#values.setThird(index, this.#values.count - index - 1);
  }

  /** @param {Map<string, number>} fields @param {Record<string, unknown>} object @param {number} levels */
  #addFields(fields, object, levels) {
    // Plain data lists its few names, which is five times faster than trying each name that we know.
    if (!isProxy(object) && Object.getPrototypeOf(object) === Object.prototype) {
      for (const name in object) {
        const field = fields.get(name);
        if (field !== undefined) this.#addField(field, object[name], levels);
      }
    } else {
      for (const [name, field] of fields) this.#addField(field, object[name], levels);
    }
  }

  /** @param {number} field @param {unknown} value @param {number} levels */
  #addField(field, value, levels) {
    if (value !== undefined && value !== null) this.#add(field, value, levels);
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
    this.#values.push(shape, field, bytes);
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

exports.ArrayReader = ArrayReader;
