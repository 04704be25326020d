/** Plays one walk in each root motion mode towards a wall, and plots the actor's paths from above. */
import { Character, Graph, init, Pack, type Physics } from '../../bindings/js/src/index.ts';

const STICK = { x: 0.9, y: 0, z: 2.85 }; // 3 m/s, a little to the left.
const WALL = 3.5; // Metres ahead.
const SECONDS = 3.5;
const PIXELS = 38; // In a metre.
const PANEL = 200; // Each mode's width, in pixels.
const MODES = {
  ignore: "gameplay's velocity",
  translate: 'the clip, with no physics',
  velocity: "gameplay's, at clip speed",
  accel: 'the clip, through physics',
} as const;

const slideAlongWall: Physics = ({ place, offset }) => ({
  ...offset,
  z: Math.min(offset.z, WALL - place.position.z),
});

function panel(graph: Graph, mode: keyof typeof MODES, index: number): string {
  const hero = new Character(graph);
  hero.resetMover({ mode });
  hero.setVelocity(STICK);
  const points: string[] = [];
  const dots: string[] = [];
  for (let tick = 0; tick <= 60 * SECONDS; tick++) {
    const { x, z } = hero.place.position;
    const [left, top] = [x, z].map((metres) => (-metres * PIXELS).toFixed(1));
    if (tick % 5 === 0) points.push(`${left},${top}`);
    if (tick % 15 === 0) dots.push(`<circle cx="${left}" cy="${top}" r="3.5"/>`);
    hero.tick(1 / 60, slideAlongWall);
  }
  return `<g transform="translate(${PANEL * index + 150} 205)">
<rect x="-135" y="${-WALL * PIXELS - 14}" width="170" height="10" fill="#8b96a5"/>
<polyline points="${points.join(' ')}" fill="none" stroke="#1f6feb"/>
<g fill="#1f6feb">${dots.join('')}</g>
<text x="-50" y="28" font-weight="bold">${mode}</text><text x="-50" y="46">${MODES[mode]}</text>
</g>`;
}

export async function plotModes(packBytes: Uint8Array): Promise<string> {
  await init();
  const graph = new Graph();
  graph.finish(graph.player(Pack.load(packBytes).clip('walk')));
  const modes = Object.keys(MODES) as (keyof typeof MODES)[];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="800" height="265" viewBox="0 0 800 265"
font-family="sans-serif" font-size="14" text-anchor="middle" fill="#1c2430">
<rect width="800" height="265" fill="#e4e9f0"/>
${modes.map((mode, index) => panel(graph, mode, index)).join('\n')}
</svg>
`;
}
