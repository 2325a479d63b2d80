// Plays cases on @xterm/headless. Each line of input is {cols, rows, steps},
// and each line of output is the screen after each of those steps. A step that
// asks for a size gets it, and its screen comes with the scrollback.
Buffer.poolSize = 0; // the addon misreads its tables from a pooled buffer
const { Terminal } = require("@xterm/headless");
const { UnicodeGraphemesAddon } = require("@xterm/addon-unicode-graphemes");
const readline = require("node:readline");

function color(base, isPalette, isRGB, n) {
  if (isRGB) return `;${base};2;${n >> 16};${(n >> 8) & 255};${n & 255}`;
  return isPalette ? `;${base};5;${n}` : "";
}

function sgr(c) {
  let codes = "0";
  const flags = { 1: c.isBold(), 2: c.isDim(), 3: c.isItalic(), 5: c.isBlink(), 7: c.isInverse(), 8: c.isInvisible(), 9: c.isStrikethrough() };
  for (const code in flags) if (flags[code]) codes += `;${code}`;
  if (c.isUnderline()) codes += `;4:${c.getUnderlineStyle()}`;
  codes += color(38, c.isFgPalette(), c.isFgRGB(), c.getFgColor());
  codes += color(48, c.isBgPalette(), c.isBgRGB(), c.getBgColor());
  return `\x1b[${codes}m`;
}

function screen(term, withScrollback) {
  const buffer = term.buffer.active;
  const cell = buffer.getNullCell();
  let text = "";
  let pen = "";
  for (let y = withScrollback ? -buffer.baseY : 0; y < term.rows; y++) {
    const line = buffer.getLine(buffer.baseY + y);
    for (let x = 0; x < term.cols; x++) {
      if (line.getCell(x, cell).getWidth() === 0 && line.getCell(x - 1)?.getWidth() === 2) continue;
      const next = sgr(cell);
      text += (next === pen ? "" : next) + (cell.getChars() || " ");
      pen = next;
    }
    text += "\n";
  }
  return { text, x: buffer.cursorX, y: buffer.cursorY, wraps: term.modes.wraparoundMode };
}

let screens = [];
const answer = () => console.log(JSON.stringify(screens));

// Rare input makes it throw. That case ends with the screens so far.
process.on("uncaughtException", answer);

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const { cols, rows, steps } = JSON.parse(line);
  const term = new Terminal({ cols, rows, allowProposedApi: true, logLevel: "off" });
  term.loadAddon(new UnicodeGraphemesAddon());
  screens = [];
  for (const step of steps) {
    const size = step.match(/^\x1b\[8;(\d+);(\d+)t/);
    term.write(step, () => {
      if (size) term.resize(Number(size[2]), Number(size[1]));
      screens.push(screen(term, size));
    });
  }
  term.write("", answer);
});
