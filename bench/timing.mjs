const PASSES = 3;

export const median = (list) => list.toSorted((a, b) => a - b)[list.length >> 1];

/**
 * The median milliseconds of each contender. They take turns in blocks of rounds: a busy machine then slows
 * all alike, and each collects its own garbage. `prepare` makes the input of a round, and is not timed.
 */
export async function race(rounds, contenders, prepare = () => {}) {
  const durations = Object.keys(contenders).map(() => []);
  const block = Math.ceil(rounds / PASSES);
  // The first pass warms up.
  for (let pass = 0; pass <= PASSES; pass++) {
    const inputs = Array.from({ length: block }, (_, round) => prepare(pass * block + round));
    for (const [index, run] of Object.values(contenders).entries()) {
      for (const input of inputs) {
        const start = performance.now();
        const result = run(input);
        if (result instanceof Promise) await result;
        if (pass > 0) durations[index].push(performance.now() - start);
      }
    }
  }
  return Object.fromEntries(Object.keys(contenders).map((name, index) => [name, median(durations[index])]));
}

export const figure = (value) =>
  value === undefined
    ? ""
    : Number(value.toPrecision(3)).toLocaleString("en-US", { maximumFractionDigits: 4 });

export const times = (ratio) => `${figure(ratio)}×`;

export function table(title, ...columns) {
  console.log(`\n## ${title}\n\n| ${columns.join(" | ")} |\n|${"---|".repeat(columns.length)}`);
  return (...cells) =>
    console.log(`| ${cells.map((cell) => (typeof cell === "string" ? cell : figure(cell))).join(" | ")} |`);
}
