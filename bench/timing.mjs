/**
 * The median milliseconds of each contender. They take turns, so that a busy machine slows all alike.
 * `prepare` makes the input of one round, and is not timed.
 */
export async function race(rounds, contenders, prepare = () => {}) {
  const times = Object.keys(contenders).map(() => []);
  const warmUp = Math.ceil(rounds / 5);
  for (let round = -warmUp; round < rounds; round++) {
    const input = await prepare(round + warmUp);
    for (const [index, run] of Object.values(contenders).entries()) {
      const start = performance.now();
      const result = run(input);
      if (result instanceof Promise) await result;
      if (round >= 0) times[index].push(performance.now() - start);
    }
  }
  const median = (list) => list.toSorted((a, b) => a - b)[list.length >> 1];
  return Object.fromEntries(Object.keys(contenders).map((name, index) => [name, median(times[index])]));
}

export const figure = (value) =>
  value === undefined
    ? ""
    : Number(value.toPrecision(3)).toLocaleString("en-US", { maximumFractionDigits: 4 });

export function table(title, ...columns) {
  console.log(`\n${title}\n\n| ${columns.join(" | ")} |\n|${"---|".repeat(columns.length)}`);
  return (...cells) =>
    console.log(`| ${cells.map((cell) => (typeof cell === "string" ? cell : figure(cell))).join(" | ")} |`);
}
