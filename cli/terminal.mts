// Colour, only where a person is looking.
import { styleText } from "node:util";
import type { Shade, Paint } from "../openclaw/adapter/picture.mjs";

type Style = Parameters<typeof styleText>[0];

const STYLES: Record<Shade, Style> = {
  kept: "green",
  clipped: "yellow",
  omitted: "red",
  held: "blue",
  noise: "dim",
  recalled: "cyan",
  owed: "yellow",
};

export function style(format: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(format, text) : text;
}

export const paint: Paint = (shade, text) => style(STYLES[shade], text);
