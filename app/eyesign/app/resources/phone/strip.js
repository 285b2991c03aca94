// The strip of a night, in the window's shapes: dots for episodes, and triangles for care.

const [LEFT, WIDTH, TOP, HEIGHT] = [16, 288, 34, 30];
const MOST_HOURS = 6;
const x = (share) => LEFT + share * WIDTH;

function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

export function drawStrip(svg, { until, observed, hours, episodes, cares }) {
  const step = (until * WIDTH) / observed.length;
  const skyline = observed.map((share) => `V${TOP + share * HEIGHT}h${step}`).join("");
  const every = Math.ceil(hours.length / (MOST_HOURS + 1));
  svg.replaceChildren(
    shape("rect", { class: "observed", x: LEFT, y: TOP, width: until * WIDTH, height: HEIGHT }),
    shape("path", { class: "unobserved", d: `M${LEFT} ${TOP + HEIGHT}${skyline}V${TOP + HEIGHT}z` }),
    shape("rect", { class: "outline", x: LEFT, y: TOP, width: WIDTH, height: HEIGHT }),
    ...hours.filter((_, n) => n % every === 0).map(([at, text]) => shape("text", { x: x(at), y: 11 }, text)),
    ...episodes
      .filter(([, verdict]) => verdict !== "false")
      .flatMap(([at, verdict]) => [
        shape("path", { class: "stem", d: `M${x(at)} 23V${TOP + HEIGHT}` }),
        shape("circle", { class: verdict === "real" ? "real" : "unreviewed", cx: x(at), cy: 23, r: 4 }),
      ]),
    ...cares.map((at) => shape("path", { class: "care", d: `M${x(at)} ${TOP + HEIGHT + 3}l5 9h-10z` })),
  );
}
