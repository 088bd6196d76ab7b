"use strict";
// Writes down messages of an array for `src/node/batch.rs`. JavaScript reads a property several times faster than
// Node-API does, and bytes can go to another thread. Rust says which fields there are.
const { isProxy } = require("node:util").types;
const { messageLayout } = require("./addon.js");

/** @typedef {{ messages: Uint32Array, values: Uint32Array, text: Uint16Array }} Batch */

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
const MOST_UNITS = 64 << 10;
/** Up to this length, a loop copies a string faster than a call of Node does. */
const SHORT_TEXT = 24;

/** A list of numbers, which grows as needed. */
class Numbers {
  length = 0;
  items = new Uint32Array(256);

  /** @param {number} number */
  push(number) {
    if (this.length === this.items.length) {
      const larger = new Uint32Array(2 * this.length);
      larger.set(this.items);
      this.items = larger;
    }
    this.items[this.length++] = number;
  }
}

/** Texts one after another, in UTF-16. V8 is slow to write UTF-8, unless a text is all ASCII. */
class Texts {
  length = 0;
  items = new Uint16Array(1024);
  #bytes = Buffer.from(this.items.buffer);

  /** @param {string} text */
  push(text) {
    const start = this.length;
    this.length += text.length;
    if (this.length > this.items.length) {
      const larger = new Uint16Array(Math.max(this.length, 2 * this.items.length));
      larger.set(this.items);
      this.items = larger;
      this.#bytes = Buffer.from(larger.buffer);
    }
    if (text.length > SHORT_TEXT) this.#bytes.write(text, 2 * start, "utf16le");
    else for (let at = 0; at < text.length; at++) this.items[start + at] = text.charCodeAt(at);
  }
}

class ArrayReader {
  #array;
  #length;
  #messages = new Numbers();
  #values = new Numbers();
  #mostValues = 0;
  #text = new Texts();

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
    this.#messages.length = this.#values.length = this.#text.length = 0;
    for (; age < end && this.#text.length < MOST_UNITS; age++) this.#addMessage(this.#length - 1 - age);
    return {
      messages: this.#messages.items.subarray(0, this.#messages.length),
      values: this.#values.items.subarray(0, this.#values.length),
      text: this.#text.items.subarray(0, this.#text.length),
    };
  }

  /** @param {number} index */
  #addMessage(index) {
    const valuesStart = this.#values.length;
    const textStart = this.#text.length;
    let isCarriedOver = false;
    this.#mostValues = valuesStart + 3 * MOST_VALUES_IN_A_MESSAGE;
    try {
      const message = /** @type {{ [CARRIED_OVER]?: unknown }} */ (this.#array[index]);
      this.#add(LAYOUT.message, typeof message === "object" ? message : null, LAYOUT.levels);
      isCarriedOver = message?.[CARRIED_OVER] === true;
    } catch {
      this.#values.length = valuesStart;
      this.#text.length = textStart;
      this.#addValue(UNREADABLE, LAYOUT.message, 0);
    }
    this.#messages.push(this.#values.length / 3);
    this.#messages.push(Number(isCarriedOver));
  }

  /** @param {number} field @param {unknown} value @param {number} levels how many more may be opened */
  #add(field, value, levels) {
    if (typeof value === "string") {
      this.#addText(TEXT, field, value);
    } else if (typeof value === "object" && value !== null && WITHIN[field].size > 0) {
      this.#open(field, value, levels);
    } else {
      const json = jsonOf(value);
      if (json === undefined) this.#addValue(UNREADABLE, field, 0);
      else this.#addText(JSON_TEXT, field, json);
    }
  }

  /** @param {number} field @param {object} value @param {number} levels */
  #open(field, value, levels) {
    const index = this.#values.length;
    if (index > this.#mostValues) throw new RangeError("The message has too many parts.");
    const isList = Array.isArray(value);
    this.#addValue(isList ? LIST : OBJECT, field, 0);
    if (levels === 0) return;
    if (isList) {
      const count = Math.min(value.length, LAYOUT.mostItems);
      for (let item = 0; item < count; item++) this.#add(field, value[item], levels - 1);
    } else {
      this.#addFields(WITHIN[field], /** @type {Record<string, unknown>} */ (value), levels - 1);
    }
    this.#values.items[index + 2] = (this.#values.length - index) / 3 - 1;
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
    this.#text.push(text);
    this.#addValue(shape, field, text.length);
  }

  /** @param {number} shape @param {number} field @param {number} within */
  #addValue(shape, field, within) {
    this.#values.push(shape);
    this.#values.push(field);
    this.#values.push(within);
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
