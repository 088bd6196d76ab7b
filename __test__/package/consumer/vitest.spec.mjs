import { planTurn } from "codex-continuity";
import input from "./input.json";

test("plans", () => {
  expect(planTurn(input).kind).toBe("projected");
});
