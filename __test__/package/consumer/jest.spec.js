const { planTurn, planTurnAsync } = require("codex-continuity");
const input = require("./input.json");

test("plans and throws inside Jest's own realm", async () => {
  const plan = planTurn({ ...input, maskPatterns: [/x/] });
  expect(plan.report.counts).toEqual({ kept: 1, clipped: 0, omitted: 0, echoes: 0 });
  expect(await planTurnAsync(input)).toEqual(plan);
  expect(() => planTurn({})).toThrow(Error);
  expect(() => planTurn({})).toThrow("thread must be an object");
});
