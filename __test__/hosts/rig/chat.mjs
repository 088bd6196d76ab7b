// A conversation on any host, which checks each of the model's requests against what was said before.
import { answerTo, markersIn } from "./backend.mjs";

let chats = 0;

export function openChat(host) {
  const id = `chat${++chats}`;
  const said = [];
  const faults = [];
  let turns = 0;

  function check(turn, expected, markers) {
    const short = (list) => list.map((marker) => marker.replace(`#${id}`, "")).join(" ");
    const found = {
      lacks: expected.filter((marker) => !markers.includes(marker)),
      repeats: markers.filter((marker, index) => markers.indexOf(marker) !== index),
      leaks: markers.filter((marker) => !marker.endsWith(`#${id}`)),
    };
    for (const [verb, list] of Object.entries(found)) {
      if (list.length > 0) faults.push(`turn ${turn} ${verb} ${short(list)}`);
    }
  }

  return {
    id,
    /** What went wrong so far, such as `turn 2 lacks U1 A1`. */
    faults,

    /** Adds a marker that every later request must hold. */
    expect: (marker) => said.push(marker),

    /** Takes a marker out of those. */
    forget: (marker) => said.splice(said.indexOf(marker), 1),

    /** Runs a turn. `text` follows the marker, `mayFail` allows an error, and the rest is the host's. */
    async say({ text = "", mayFail = false, ...options } = {}) {
      const turn = ++turns;
      const marker = `U${turn}#${id}`;
      const result = await host.turn(id, `${marker}${text}`, options);
      const requests = host.backend.requestsFor(marker);
      if (result.error) {
        if (!mayFail) {
          faults.push(`turn ${turn} fails`);
          console.log(`${marker} failed:`, result.error);
        }
        if (markersIn(await host.transcript(id)).includes(marker)) said.push(marker);
      } else {
        check(turn, [...said, marker], markersIn(requests.at(-1)?.input ?? []));
        said.push(marker, answerTo(marker));
      }
      const inputs = requests.at(-1)?.input.filter((item) => item.role === "user") ?? [];
      const input = inputs.findLast((item) => markersIn(item).includes(marker));
      const sent = input?.content.map((part) => part.text).join("");
      const threadId = requests.at(-1)?.prompt_cache_key;
      return { ...result, threadId, marker, requests, input, sent };
    },
  };
}
