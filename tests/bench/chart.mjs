// Draws panels of horizontal bars, two abreast, each on a linear scale of its own.

const [PANEL, NAMES, BARS, LINE, HEADING, MARGIN] = [430, 160, 185, 20, 42, 18];

// It brings its own background, since a page's theme need not be the system's.
const STYLE = `text { font: 13px system-ui, sans-serif; fill: #1f2328 } .title, .ours text { font-weight: 600 }
  rect { fill: #9aa4af } .ours rect { fill: #0b6bcb } .ground { fill: #ffffff }
  @media (prefers-color-scheme: dark) {
    text { fill: #e6edf3 } rect { fill: #6e7a87 } .ours rect { fill: #58a6ff } .ground { fill: #0d1117 }
  }`;

function panel({ title, bars }, x, y) {
  const longest = Math.max(...bars.map(({ value }) => value));
  const bar = ({ name, value, label, isOurs }, index) => {
    const [top, width] = [y + 24 + index * LINE, Math.max(1, Math.round((BARS * value) / longest))];
    return `<g${isOurs ? ' class="ours"' : ""}><text x="${x + NAMES - 8}" y="${top + 11}" text-anchor="end">${name}</text>
  <rect x="${x + NAMES}" y="${top}" width="${width}" height="14"/><text x="${x + NAMES + width + 6}" y="${top + 11}">${label}</text></g>`;
  };
  return [`<text class="title" x="${x}" y="${y + 13}">${title}</text>`, ...bars.map(bar)].join("\n");
}

/** @param {{ title: string, bars: { name: string, value: number, label: string, isOurs: boolean }[] }[]} panels */
export function chart(panels) {
  const drawn = [];
  let y = MARGIN;
  for (let first = 0; first < panels.length; first += 2) {
    const pair = panels.slice(first, first + 2);
    drawn.push(...pair.map((one, column) => panel(one, MARGIN + column * PANEL, y)));
    y += HEADING + LINE * Math.max(...pair.map(({ bars }) => bars.length));
  }
  const width = 2 * (PANEL + MARGIN);
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${y}" viewBox="0 0 ${width} ${y}" role="img">
<title>Median times of Tabhand and its peers</title>
<style>${STYLE}</style>
<rect class="ground" width="${width}" height="${y}" rx="8"/>
${drawn.join("\n")}
<text x="${width - MARGIN}" y="${y - MARGIN}" text-anchor="end">Medians. Shorter is faster, and each panel has its own scale.</text>
</svg>
`;
}
