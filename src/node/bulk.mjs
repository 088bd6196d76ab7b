// @ts-check
// Moves many small values across the boundary at once: optimised JavaScript reads and writes a property
// several times faster than Node-API does. `bulk.rs` compiles this into the addon.

/**
 * @typedef {{ add(field: number, value: unknown, levels: number): void }} Sink
 * @typedef {(object: object, flat: Sink, levels: number) => void} Reader adds the fields that an object has
 */

/**
 * @param {(Reader | undefined)[]} readers by field, for the objects that it holds
 * @param {number} messageField
 * @param {Record<"levels" | "parts" | "shortText", number>} most
 */
export default (readers, messageField, most) => {
  const [OBJECT, LIST, TEXT, HELD, UNREADABLE] = [0, 1, 2, 3, 4];
  // Content that holds itself many times over would otherwise never end.
  const MOST_NUMBERS = 20 * most.parts;

  /** Values in reading order, as two numbers each. `bulk.rs` makes a `Node` of them. */
  class Flat {
    /** @type {Int32Array} */ nodes;
    end = 0;
    /** @type {unknown[]} */ held = [];
    text = "";
    limit = 0;

    /** @param {number} messages */
    constructor(messages) {
      this.nodes = new Int32Array(16 * messages);
    }

    /** @param {number} shape @param {number} field @param {number} length */
    push(shape, field, length) {
      const { end } = this;
      if (end === this.nodes.length) {
        const nodes = new Int32Array(2 * end);
        nodes.set(this.nodes);
        this.nodes = nodes;
      }
      const { nodes } = this;
      nodes[end] = (field << 8) | shape;
      nodes[end + 1] = length;
      return (this.end = end + 2);
    }

    /** @param {number} field @param {unknown} value @param {number} levels */
    add(field, value, levels) {
      if (typeof value === "string" && value.length <= most.shortText) {
        this.push(TEXT, field, value.length);
        this.text += value;
      } else {
        this.addOther(field, value, levels);
      }
    }

    /**
     * Apart from `add`, which is then small enough to be inlined.
     * @param {number} field @param {unknown} value @param {number} levels
     */
    addOther(field, value, levels) {
      const read = readers[field];
      if (typeof value === "object" && value !== null && read && levels > 0) {
        const end = this.push(Array.isArray(value) ? LIST : OBJECT, field, 0);
        if (end > this.limit) throw new RangeError("too many parts");
        if (Array.isArray(value)) this.addItems(field, value, levels - 1);
        else read(value, this, levels - 1);
        this.nodes[end - 1] = (this.end - end) / 2;
      } else {
        this.push(HELD, field, typeof value === "string" ? value.length : 0);
        this.held.push(value);
      }
    }

    /** @param {number} field @param {unknown[]} items @param {number} levels */
    addItems(field, items, levels) {
      const count = Math.min(items.length, most.parts);
      for (let index = 0; index < count; index++) this.add(field, items[index], levels);
    }
  }

  return {
    stringify: JSON.stringify,

    /** @param {unknown[]} messages @param {number} last @param {number} count */
    flatten(messages, last, count) {
      const flat = new Flat(count);
      for (let index = last; index > last - count; index--) {
        const { end, text } = flat;
        const held = flat.held.length;
        flat.limit = end + MOST_NUMBERS;
        try {
          flat.add(messageField, messages[index], most.levels);
        } catch {
          flat.end = end;
          flat.text = text;
          flat.held.length = held;
          flat.push(UNREADABLE, messageField, 0);
        }
      }
      return [flat.nodes.subarray(0, flat.end), flat.text, flat.held];
    },

    /** @param {Int32Array} numbers seven for each message, in the order of these fields */
    keptMessages(numbers) {
      const kept = [];
      for (let at = 0; at < numbers.length; at += 7) {
        kept.push({
          source: numbers[at] ? "engine" : "history",
          age: numbers[at + 1],
          start: numbers[at + 2],
          end: numbers[at + 3],
          clipped: numbers[at + 4] === 1,
          attachments: numbers[at + 5],
          attachable: numbers[at + 6] === 1,
        });
      }
      return kept;
    },

    /** @param {Int32Array} numbers three for each run, in the order of these fields */
    runs(numbers) {
      const runs = [];
      for (let at = 0; at < numbers.length; at += 3) {
        runs.push({
          source: numbers[at] ? "engine" : "history",
          age: numbers[at + 1],
          count: numbers[at + 2],
        });
      }
      return runs;
    },
  };
};
