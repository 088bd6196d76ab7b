// Colour, only where a person is looking.
import { styleText } from "node:util";
import type { Fate, Paint } from "../openclaw/adapter/explanation.mjs";

type Style = Parameters<typeof styleText>[0];

const STYLES: Record<Fate, Style> = {
  kept: "green",
  clipped: "yellow",
  omitted: "red",
  held: "blue",
  copy: "dim",
  request: "dim",
};

export function style(format: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(format, text) : text;
}

export const paint: Paint = (fate, text) => style(STYLES[fate], text);
