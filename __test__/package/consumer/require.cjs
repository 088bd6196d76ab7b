const { planTurn } = require("codex-continuity");

console.log(planTurn(require("./input.json")).kind);
