import { expect, test } from "vitest";
import { POLL, metadata, quiet, reminder, stub, toolReply } from "./everyday-rows.ts";
import { assistant, call, context, filler, planNew, result, user, within } from "./support/messages.ts";

const START = Date.UTC(2026, 2, 1);
const HALF_HOUR = 30 * 60_000;

/** The same thirty days, as people's messages with their replies and as OpenClaw stores them. */
function month(asksPerDay) {
  const [tidy, stored] = [[], []];
  let asks = 0;
  for (let slot = 0; slot < 30 * 48; slot++) {
    const add = (list, ...rows) =>
      list.push(...rows.map((row) => ({ ...row, timestamp: START + slot * HALF_HOUR })));
    const checking = [user(POLL), call(`h${slot}`), result(`h${slot}`, filler(slot)), assistant("NO_REPLY")];
    add(stored, ...(slot % 5 ? quiet() : checking));
    if (slot % 48 === 16)
      add(stored, reminder("Water the figs."), ...toolReply(`r${slot}`, "Time for the figs."));
    if (slot % 48 < 18 || slot % 48 >= 18 + 3 * asksPerDay || slot % 3) continue;

    const [ask, reply] = [`Ask${++asks}: ${filler(slot, 6)}`, `Reply: ${filler(slot + 1, 14)}`];
    const sender = { senderName: "Ada" };
    const decorated = user(`${metadata("Ada")}[Mon 2026-03-09 07:28 UTC] ${ask}`, sender);
    add(tidy, user(ask, sender), assistant(reply));
    if (asks % 7 === 0) add(stored, decorated, stub(), decorated, stub());
    add(stored, decorated, ...toolReply(`s${slot}`, reply));
  }
  return { tidy, stored };
}

const keptAsks = (history) => new Set(context(planNew(history, within(4000))).match(/Ask\d+:/g)).size;

test.each([2, 4, 8])(
  "a noisy month with %i requests a day keeps 95%% of what a tidy one keeps",
  (asksPerDay) => {
    const { tidy, stored } = month(asksPerDay);
    expect(keptAsks(tidy)).toBeGreaterThan(30);
    expect(keptAsks(stored)).toBeGreaterThanOrEqual(0.95 * keptAsks(tidy));
    expect(context(planNew(stored, within(4000)))).not.toMatch(
      /HEARTBEAT_OK|NO_REPLY|untrusted|turn failed|tool call/,
    );
  },
);
