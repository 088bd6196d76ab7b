import { expect, test } from "vitest";
import {
  assistant,
  call,
  chatter,
  context,
  filler,
  planNew,
  result,
  user,
  within,
} from "./support/messages.ts";

const buried = (...messages) => [...chatter(500), ...messages, ...chatter(500)];
const sentFor = (history, prompt) => context(planNew(history, { prompt, ...within(1500) }));

test.each([
  ["English", "We went CAMPING at Lake Tahoe.", "Where have we camped?"],
  ["German", "Der Zahnarzttermin ist am Dienstag.", "Wann muss ich zum Zahnarzt?"],
  ["French", "Les clés sont chez Élodie.", "Qu'a dit élodie ?"],
  ["Russian", "Пароль от сервера лежит в сейфе.", "где пароли?"],
  ["Arabic", "وضعت مفتاحي تحت السجادة.", "أين المفتاح؟"],
  ["Chinese", "数据库迁移安排在星期四晚上。", "迁移是什么时候？"],
  ["a Chinese word of one character", "那只猫名字是咪咪。", "我的猫叫什么？"],
  ["Japanese", "会議は木曜日です。", "会議はいつですか"],
  ["Korean", "여권은 서랍에 있어요.", "여권 어디 있지?"],
  ["Thai", "ประชุมวันพฤหัสบดีตอนเย็น", "ประชุมเมื่อไหร่"],
  ["an identifier", "The bug is in parse_header().", "Did you fix parse_header?"],
  ["camel case", "It is getUser that throws.", "What about getUser?"],
  ["another letter case", "It is on GitHub.", "github?"],
  ["a small first letter", "Buy an iPhone.", "Which IPHONE?"],
])("an old reply that bears on the request is kept, with its question: %s", (_, fact, prompt) => {
  const history = buried(user("And?"), assistant(fact));
  expect(sentFor(history, prompt)).toContain(`And?\n\n[assistant]\n${fact}`);
  expect(sentFor(history, "Go on.")).not.toContain(fact);
});

test.each([
  ["What about the Zeppelin?", "zeppelins"],
  ["飞艇怎么样", "飞艇"],
])("a word of the request %s is found wherever it starts", (prompt, word) => {
  for (let offset = 50; offset < 135; offset++) {
    const history = chatter(200).toSpliced(201, 1, assistant(`${".".repeat(offset)}${word}`));
    expect(sentFor(history, prompt)).toContain(word);
  }
});

test("relevance reaches messages too old to stay in memory", () => {
  const history = [...chatter(50), assistant("The vault code is in Zanzibar."), ...chatter(8000, 60)];
  expect(sentFor(history, "zanzibar?")).toContain("The vault code");
});

const huge = (fact) => `${filler(1, 50_000)}\n${fact}\n${filler(2, 50_000)}`;
test.each([
  ["an id", "order ORD-88213 ships from Leeds", "Where is ORD-88213?"],
  ["a path", "wrote /etc/nginx/upstreams.conf for port 8443", "What is in upstreams.conf?"],
  ["an error", "EADDRINUSE on 127.0.0.1:5432", "why eaddrinuse?"],
])("%s is found in the middle of huge output and of huge arguments", (_, fact, prompt) => {
  expect(sentFor(buried(call("1"), result("1", huge(fact))), prompt)).toContain(fact);
  expect(sentFor(buried(call("1", { text: huge(fact) }), result("1", "ok")), prompt)).toContain(fact);
});

test("guessing a masked secret does not bring up its message", () => {
  const history = buried(call("1"), result("1", "DB_PASSWORD=hunter2x9q\nregion: lapland"));
  expect(sentFor(history, "lapland?")).toContain("lapland");
  expect(sentFor(history, "hunter2x9q?")).toBe(sentFor(history, "Go on."));
});

test.each(["Never book a night train.", "Antworte ab jetzt kurz.", "以后请用中文回答。"])(
  "a standing instruction outlasts thousands of the user's other messages: %s",
  (instruction) => {
    expect(sentFor(buried(user(instruction), assistant("Fine.")), "Go on.")).toContain(instruction);
  },
);
