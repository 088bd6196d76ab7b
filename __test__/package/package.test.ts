// npm run test:package: the package as its users get it, outside the checkout.
import { execSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { devDependencies, version } from "../../package.json";
import { ROOT, folder } from "../support/files.ts";

const sh = (command, cwd) => execSync(command, { cwd, encoding: "utf8", stdio: "pipe" }).trim();
const [tools, packed, cloned] = ["tools", "packed", "cloned"].map((name) => `${folder}/${name}`);
const tarball = `${folder}/codex-continuity-${version}.tgz`;
const bin = (name) => `${tools}/node_modules/.bin/${name}`;

function consumer(path, install) {
  cpSync(`${import.meta.dirname}/consumer`, path, { recursive: true });
  sh(`npm install ${install}`, path);
}

beforeAll(() => {
  mkdirSync(tools);
  const pinned = ["vitest", "typescript", "@types/node"].map((name) => `"${name}@${devDependencies[name]}"`);
  sh(`npm install --prefix . --ignore-scripts jest@30 ${pinned.join(" ")}`, tools);
  sh(`npm pack --ignore-scripts --pack-destination ${folder}`, ROOT);
  consumer(packed, `--ignore-scripts ${tarball}`);
  consumer(cloned, `git+file://${ROOT}`);
}, 900_000);

describe.each([
  ["the tarball", packed],
  ["a git URL", cloned],
])("from %s", (_, cwd) => {
  test("require and import", () => {
    expect([sh("node require.cjs", cwd), sh("node import.mjs", cwd)]).toEqual([
      "projected",
      "projected function",
    ]);
  });

  test("a worker can be terminated while it plans", () => {
    expect(sh("timeout -s KILL 60 node terminate.cjs", cwd)).toBe("1\n1\n1\n1");
  });

  test("the command line", () => {
    expect(sh(`node_modules/.bin/codex-continuity explain ${ROOT}/examples/session.jsonl`, cwd)).toMatch(
      /the thread is new and lacks \d+ messages/,
    );
  });

  test("Jest and Vitest", () => {
    sh(`${bin("jest")} --json --outputFile=jest.json --no-cache jest.spec`, cwd);
    sh(`${bin("vitest")} run --globals --reporter=json --outputFile=vitest.json vitest.spec`, cwd);
    const passed = (report) => JSON.parse(readFileSync(`${cwd}/${report}`, "utf8")).numPassedTests;
    expect(["jest.json", "vitest.json"].map(passed)).toEqual([1, 1]);
  });

  test.each(["--module nodenext", "--module preserve --moduleResolution bundler"])(
    "TypeScript with %s",
    (options) => {
      cpSync(`${ROOT}/__test__/types/api.ts`, `${cwd}/api.cts`);
      expect(sh(`${bin("tsc")} --strict --noEmit --target es2022 ${options} api.cts types.mts`, cwd)).toBe(
        "",
      );
    },
  );
});

test("it passes publint and attw", () => {
  expect(sh(`npx publint --strict ${tarball}`, ROOT)).toMatch("All good");
  expect(() => sh(`npx attw ${tarball} --entrypoints .`, ROOT)).not.toThrow();
  expect(() => sh(`npx attw ${tarball} --profile esm-only`, ROOT)).not.toThrow();
});

test("it holds only what it needs", () => {
  const needed =
    /^package\/(LICENSE|README\.md|package\.json|openclaw\.plugin\.json|index\.(js|d\.ts)|native\.js|lib\/[\w-]+\.js|[\w.-]+\.node|dist\/(openclaw|cli)\/(?!demo).+\.(mjs|d\.mts))$/;
  expect(
    sh(`tar -tzf ${tarball}`, ROOT)
      .split("\n")
      .filter((path) => !needed.test(path)),
  ).toEqual([]);
});

test("a missing binary says how to get one", () => {
  const installed = `${packed}/node_modules/codex-continuity`;
  for (const name of readdirSync(installed).filter((name) => name.endsWith(".node")))
    rmSync(`${installed}/${name}`);
  expect(() => sh("node require.cjs", packed)).toThrow(
    /no binary that loads on \w+-\w+\. Install Rust, run "npm pack"/,
  );
});
